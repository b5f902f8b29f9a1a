package sluice.format.json;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Utf8;
import sluice.format.tree.FieldPath;

/**
 * The fast path for a line of typical JSON. It never rejects a line: on a syntax error, or text
 * that needs decoding, it declines, and {@link JacksonReader} parses the line. Jackson accepts
 * every line that it accepts, with the same values; a differential fuzz test verifies that.
 *
 * <p>Each scan method takes the index where its element starts, and returns the index after it.
 */
final class JsonScanner {
  /** The index that signals failure. It exceeds any line's end, so every later step fails too. */
  private static final int DECLINED = 1 << 30;

  private static final int MAX_DEPTH = 64;
  private static final int CACHE_BITS = 11;
  private static final int TRUE = 0x65757274;
  private static final int NULL = 0x6C6C756E;
  private static final long FALSE = 0x65736C6166L;

  /** A cache of the members seen, by a hash of name and depth. A collision replaces the entry. */
  private final @Nullable PredictedMember[] members = new PredictedMember[1 << CACHE_BITS];

  private final PredictedMember outermost = new PredictedMember();
  private int end;

  // Fields, not constants: on Arm, the JIT rebuilds a constant in four instructions at each use.
  private long ones = Scan.LOW_BITS;
  private long pastSpaces = Scan.LOW_BITS * (' ' + 1);
  private long backslashes = Scan.LOW_BITS * '\\';

  /**
   * Sets the paths below {@code root} from the first value in {@code text}, and returns the index
   * after it and any spaces; or -1. It never passes a line end. The text must be followed by
   * padding bytes, as a buffer's content is.
   */
  int readFirstValue(Bytes text, FieldPath root) {
    byte[] json = text.array();
    end = text.to();
    int start = skipSpaces(json, text.from());
    root.clear();
    int after = scanContainer(json, start, root, outermost, 0);
    return after <= end && captureValue(json, start, after, root) == after
        ? skipSpaces(json, after)
        : -1;
  }

  /** Sets {@code root} to {@code scalar}, which is valid JSON; or declines, and returns false. */
  boolean readScalar(Bytes scalar, FieldPath root) {
    byte[] json = scalar.array();
    end = scalar.to();
    root.clear();
    // Jackson reads NaN as missing.
    return json[scalar.from()] != 'N'
        && (json[scalar.from()] != '"' || scanString(json, scalar.from()) == end)
        && captureValue(json, scalar.from(), end, root) == end;
  }

  /**
   * Scans the object or array that is the value of {@code outer}. It is a single method so that a
   * typical member needs no call.
   */
  private int scanContainer(
      byte[] json, int start, @Nullable FieldPath path, PredictedMember outer, int depth) {
    int opening = peek(json, start);
    if ((opening != '{' && opening != '[') || depth == MAX_DEPTH) {
      return DECLINED;
    }
    // In ASCII, each closing bracket is its opening bracket + 2.
    int index = skipSpaces(json, start + 1);
    if (peek(json, index) == opening + 2) {
      return index + 1;
    }
    index = start;
    PredictedMember predicted = opening == '{' ? outer.getNestedHead() : outer;
    for (int position = 0; ; position++) {
      FieldPath member;
      if (opening == '{') {
        predicted = matchNextMember(predicted, json, index + 1, path, depth);
        if (predicted == null) {
          return DECLINED;
        }
        index += 1 + predicted.length;
        member = predicted.member;
      } else {
        index = skipSpaces(json, index + 1);
        member = path == null ? null : path.findElement(position);
      }
      if (member != null) {
        member.clear();
      }
      int from = index;
      long word = Scan.getWordUnchecked(json, index);
      if ((byte) word == '"') {
        index = scanString(json, index);
      } else if ((byte) word <= '9') {
        index = scanNumber(json, index, word);
      } else if ((int) word == TRUE || (int) word == NULL) {
        index += 4;
      } else {
        index =
            (word & 0xFF_FFFF_FFFFL) == FALSE
                ? index + 5
                : scanContainer(json, index, member, predicted, depth + 1);
      }
      if (member != null && index < end) {
        index = captureValue(json, from, index, member);
      }
      if (peek(json, index) != ',') {
        index = skipSpaces(json, index);
        if (peek(json, index) != ',') {
          return peek(json, index) == opening + 2 ? index + 1 : DECLINED;
        }
      }
    }
  }

  /** Stores the value {@code json[from, to)} in {@code path}, if that is selected. */
  private static int captureValue(byte[] json, int from, int to, FieldPath path) {
    if (!path.isSelected()) {
      return to;
    }
    path.setIsString(json[from] == '"');
    if (json[from] != '"') {
      path.setPlainText(json, from, json[from] == 'n' ? from : to);
      return to;
    }
    path.setPlainText(json, from + 1, to - 1);
    return hasEscape(json, from, to) ? DECLINED : to;
  }

  /** Returns the member at {@code index}, trying the last successor of {@code previous} first. */
  private @Nullable PredictedMember matchNextMember(
      PredictedMember previous, byte[] json, int index, @Nullable FieldPath path, int depth) {
    PredictedMember predicted = previous.next;
    if (!predicted.matchesAt(json, index, end, path)) {
      predicted = readMember(json, index, path, depth);
      previous.next = predicted == null ? previous : predicted;
    }
    return predicted;
  }

  /** Reads a name and its colon, or returns null if there are none or the name has an escape. */
  private @Nullable PredictedMember readMember(
      byte[] json, int start, @Nullable FieldPath path, int depth) {
    int opening = skipSpaces(json, start);
    int after = peek(json, opening) == '"' ? scanString(json, opening) : DECLINED;
    int colon = skipSpaces(json, after);
    if (peek(json, colon) != ':' || hasEscape(json, opening, after)) {
      return null;
    }
    int hash = depth;
    for (int index = opening; index < after; index++) {
      hash = (hash + json[index]) * 0x9E3779B1;
    }
    int slot = hash >>> (Integer.SIZE - CACHE_BITS);
    PredictedMember predicted = members[slot];
    if (predicted == null) {
      predicted = new PredictedMember();
      members[slot] = predicted;
    }
    FieldPath member = path == null ? null : path.findMember(json, opening + 1, after - 1);
    predicted.set(json, start, skipSpaces(json, colon + 1), path, member);
    return predicted;
  }

  private int scanString(byte[] json, int start) {
    // Most strings are short and plain, and a compiled loop is slow to start.
    int index = start + 1;
    if (index < end) {
      index +=
          Scan.findFirstMark(
              markStops(Scan.getWordUnchecked(json, index)),
              markStops(Scan.getWordUnchecked(json, index + Long.BYTES)));
      if (json[index] == '"') {
        return index + 1;
      }
    }
    return scanRestOfString(json, index);
  }

  private int scanRestOfString(byte[] json, int start) {
    int index = start;
    while (index < end) {
      long first = markStops(Scan.getWordUnchecked(json, index));
      long second = markStops(Scan.getWordUnchecked(json, index + Long.BYTES));
      if ((first | second) == 0) {
        index += 2 * Long.BYTES;
        continue;
      }
      index += Scan.findFirstMark(first, second);
      if (json[index] == '"') {
        return index + 1;
      }
      index = json[index] == '\\' ? scanEscape(json, index) : scanMultibyteCharacters(json, index);
    }
    return DECLINED;
  }

  /** Marks quotes, backslashes, control and non-ASCII bytes. Only the first mark is exact. */
  private long markStops(long word) {
    // With its second bit flipped, a quote is the byte just above the controls.
    return (((word ^ (Scan.LOW_BITS * 2)) - pastSpaces) | ((word ^ backslashes) - ones))
        & Scan.HIGH_BITS;
  }

  private int scanEscape(byte[] json, int index) {
    int letter = peek(json, index + 1);
    if (letter != 'u') {
      return "\"\\/bfnrt".indexOf(letter) >= 0 ? index + 2 : DECLINED;
    }
    for (int i = index + 2; i < index + 6; i++) {
      if (!HexFormat.isHexDigit(peek(json, i))) {
        return DECLINED;
      }
    }
    return index + 6;
  }

  private int scanMultibyteCharacters(byte[] json, int start) {
    int index = start;
    while (index <= end - Long.BYTES) {
      long word = Scan.getWordUnchecked(json, index);
      long highs = word & Scan.HIGH_BITS;
      // Non-ASCII bytes become letters, so that only the other stop bytes are marked.
      if (highs == 0
          || markStops((word ^ highs) | (highs >>> 1) | (highs >>> 2)) != 0
          || !Utf8.hasOnlyShortSequences(word)) {
        break;
      }
      index += Long.BYTES - (int) (Utf8.markLeadBytes(word) >>> (Long.SIZE - 1));
    }
    for (int codePoint; index < end && json[index] < 0; index += Utf8.getEncodedLength(codePoint)) {
      if ((codePoint = Utf8.codePointAt(json, index, end)) < 0) {
        return DECLINED;
      }
    }
    return index == start ? DECLINED : index;
  }

  /** Scans a number that starts with {@code word}. Most are unsigned, and end within that word. */
  private int scanNumber(byte[] json, int start, long word) {
    long digits = word ^ (Scan.LOW_BITS * '0');
    long marks = Scan.markNonDigits(digits);
    int integerLength = Scan.findFirstMark(marks);
    int length = integerLength;
    if ((byte) (word >>> (Byte.SIZE * integerLength)) == '.') {
      length = Scan.findFirstMark(marks & (marks - 1));
    }
    // The next byte is no exponent, there are digits on both sides of a point, and no leading zero.
    boolean isComplete =
        length < Long.BYTES
            && (word >>> (Byte.SIZE * length) & 0xDF) != 'E'
            && integerLength > 0
            && length != integerLength + 1
            && ((byte) digits != 0 || integerLength == 1);
    return isComplete ? start + length : scanAnyNumber(json, start);
  }

  private int scanAnyNumber(byte[] json, int start) {
    int first = json[start] == '-' ? start + 1 : start;
    int index = scanDigits(json, first);
    if (index >= end || (index > first + 1 && json[first] == '0')) {
      return DECLINED;
    }
    return json[index] == '.' || (json[index] | 0x20) == 'e'
        ? scanFractionAndExponent(json, index)
        : index;
  }

  private int scanFractionAndExponent(byte[] json, int start) {
    int index = json[start] == '.' ? scanDigits(json, start + 1) : start;
    if ((peek(json, index) | 0x20) == 'e') {
      int sign = peek(json, ++index);
      index = scanDigits(json, sign == '+' || sign == '-' ? index + 1 : index);
    }
    return index;
  }

  /** Skips one digit or more. */
  private int scanDigits(byte[] json, int start) {
    int index = start;
    for (int run = Long.BYTES; run == Long.BYTES && index < end; index += run) {
      run =
          Scan.findFirstMark(
              Scan.markNonDigits(Scan.getWordUnchecked(json, index) ^ (Scan.LOW_BITS * '0')));
    }
    return index == start ? DECLINED : index;
  }

  private int skipSpaces(byte[] json, int start) {
    int index = start;
    while (peek(json, index) == ' ') {
      index++;
    }
    return index;
  }

  private int peek(byte[] json, int index) {
    return index < end ? json[index] : 0;
  }

  private static boolean hasEscape(byte[] json, int from, int to) {
    return Scan.indexOf(json, from, to, '\\') < to;
  }
}
