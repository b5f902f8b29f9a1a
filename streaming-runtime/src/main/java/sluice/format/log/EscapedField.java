package sluice.format.log;

import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.format.RawField;

/** A field with backslash escapes: Apache's as in C, nginx's {@code \x22}, or Go's and JSON's. */
final class EscapedField extends RawField {
  private static final String ESCAPE_LETTERS = "\"\\btnvfr";
  private static final String ESCAPE_VALUES = "\"\\\b\t\n\013\f\r";
  private static final int UTF16_ESCAPE_LENGTH = 6;

  private final boolean hasUnicodeEscapes;
  private final Buffer text = new Buffer();

  /** Creates a reader of {@code rawText}, a view that the caller updates for each record. */
  EscapedField(Bytes rawText, boolean hasUnicodeEscapes) {
    super(rawText);
    this.hasUnicodeEscapes = hasUnicodeEscapes;
  }

  @Override
  protected Bytes decodeText(Bytes rawText) {
    byte[] array = rawText.array();
    int to = rawText.to();
    text.clear();
    for (int index = rawText.from(); index < to; ) {
      index +=
          array[index] == '\\' && index + 1 < to
              ? decodeEscape(rawText, index)
              : appendDecoded(array[index], 1);
    }
    return text;
  }

  /** Appends the value of the escape at {@code index}, and returns the escape's length. */
  private int decodeEscape(Bytes rawText, int index) {
    byte[] array = rawText.array();
    int letter = ESCAPE_LETTERS.indexOf(array[index + 1]);
    if (letter >= 0) {
      return appendDecoded(ESCAPE_VALUES.charAt(letter), 2);
    }
    int value = parseHexEscape(rawText, index, 'x', 2);
    if (value >= 0) {
      return appendDecoded(value, 4);
    }
    return hasUnicodeEscapes ? decodeUnicodeEscape(rawText, index) : appendDecoded('\\', 1);
  }

  private int decodeUnicodeEscape(Bytes rawText, int index) {
    byte[] array = rawText.array();
    if (array[index + 1] == '/' || array[index + 1] == 'a') {
      return appendDecoded(array[index + 1] == '/' ? '/' : 7, 2);
    }
    int digitCount = array[index + 1] == 'U' ? 8 : 4;
    int codePoint = parseHexEscape(rawText, index, digitCount == 8 ? 'U' : 'u', digitCount);
    if (!Character.isValidCodePoint(codePoint)) {
      return appendDecoded('\\', 1);
    }
    int low = parseHexEscape(rawText, index + UTF16_ESCAPE_LENGTH, 'u', 4);
    boolean isPair = low >= 0 && Character.isSurrogatePair((char) codePoint, (char) low);
    text.append(
        Character.toString(
            isPair ? Character.toCodePoint((char) codePoint, (char) low) : codePoint));
    return isPair ? 2 * UTF16_ESCAPE_LENGTH : 2 + digitCount;
  }

  /** Returns the value of a backslash, {@code letter} and hex digits; or a negative number. */
  private static int parseHexEscape(Bytes rawText, int index, char letter, int digitCount) {
    byte[] array = rawText.array();
    if (index + 2 + digitCount > rawText.to()
        || array[index] != '\\'
        || array[index + 1] != letter) {
      return -1;
    }
    int value = 0;
    for (int i = 0; i < digitCount; i++) {
      value = value << 4 | Character.digit(array[index + 2 + i], 16);
    }
    return value;
  }

  private int appendDecoded(int value, int length) {
    text.append(value);
    return length;
  }
}
