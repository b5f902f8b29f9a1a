package sluice.bytes;

/**
 * Escapes text as one cell. A tab, an LF and a CR are written as their Unicode control pictures,
 * and a backslash is an ordinary character, so escaping is idempotent.
 *
 * <p>A cell whose text starts with {@link #STATE_PREFIX} is prefixed with the picture of ESC.
 */
public final class Escapes {
  /** The prefix of every partial state. No escaped text cell starts with it. */
  public static final Bytes STATE_PREFIX = Bytes.of("\\sluice:");

  /** {@link #STATE_PREFIX} as a 64-bit word, which it fills exactly. */
  public static final long STATE_WORD = Scan.getWord(STATE_PREFIX.array, STATE_PREFIX.from);

  /** A control picture is these two bytes, and then 0x80 plus the control character. */
  private static final byte PICTURE_LEAD = (byte) 0xE2;

  private static final byte PICTURE_SECOND = (byte) 0x90;
  private static final int PICTURE_BYTES = 3;
  private static final int ESC = 0x1B;

  /** The length in chars above which the JDK's encoder is faster. */
  private static final int MAX_SHORT_TEXT_LENGTH = 32;

  private Escapes() {}

  /** Returns {@code text} as one cell: itself if it needs no escape, or else {@code scratch}. */
  public static Bytes escape(Bytes text, Buffer scratch) {
    if (findSpecialByte(text.array, text.from, text.to) == text.to && !hasStatePrefix(text)) {
      return text;
    }
    return appendEscaped(text.array, text.from, text.to, scratch.clear());
  }

  /**
   * Escapes each of the tab-separated {@code cells} that starts with {@link #STATE_PREFIX}. Returns
   * {@code cells} if it has no backslash, or else {@code scratch}.
   */
  public static Bytes escapeCells(Bytes cells, Buffer scratch) {
    if (!Backslashes.hasBackslash(cells)) {
      return cells;
    }
    scratch.clear();
    for (int from = cells.from, to; from <= cells.to; from = to + 1) {
      to = Cells.findEnd(cells, from);
      appendStateGuard(cells.array, from, to, scratch);
      scratch.append(cells.array, from, Math.min(to + 1, cells.to));
    }
    return scratch;
  }

  /** Appends {@code text} to {@code out} as one cell of UTF-8. */
  public static Buffer appendEscaped(String text, Buffer out) {
    if (text.length() <= MAX_SHORT_TEXT_LENGTH && appendPlain(text, out)) {
      return out;
    }
    byte[] encoded = Utf8.encode(text);
    return appendEscaped(encoded, 0, encoded.length, out);
  }

  /** Appends {@code text} without allocating if it is printable ASCII with no backslash. */
  private static boolean appendPlain(String text, Buffer out) {
    int length = text.length();
    int last = length - 1;
    byte[] array = out.reserve(length);
    long specials = 0;
    for (int start = 0; start < length; start += Long.BYTES) {
      // A whole word is read, repeating the last character, as an exact loop would be mispredicted.
      long even = readLanes(text, start, last);
      long odd = readLanes(text, start + 1, last);
      long word = even | odd << Byte.SIZE;
      specials |= (even | odd) & 0xFF80FF80FF80FF80L;
      specials |= Scan.markFirst(word, '\\') | ((word - Scan.LOW_BITS * ' ') & Scan.HIGH_BITS);
      Scan.putWord(array, out.to + start, word);
    }
    out.to += specials == 0 ? length : 0;
    return specials == 0;
  }

  /** Returns every second character from {@code start} on, up to {@code last}, as four lanes. */
  private static long readLanes(String text, int start, int last) {
    return text.charAt(Math.min(start, last))
        | (long) text.charAt(Math.min(start + 2, last)) << 16
        | (long) text.charAt(Math.min(start + 4, last)) << 32
        | (long) text.charAt(Math.min(start + 6, last)) << 48;
  }

  /** Appends {@code text[from, to)} to {@code out} as one cell. */
  public static Buffer appendEscaped(byte[] text, int from, int to, Buffer out) {
    appendStateGuard(text, from, to, out);
    int start = from;
    for (int index; (index = findSpecialByte(text, start, to)) < to; start = index + 1) {
      appendPicture(text[index], out.append(text, start, index));
    }
    return out.append(text, start, to);
  }

  /** Appends the picture of a tab, an LF or a CR. */
  public static Buffer appendPicture(int control, Buffer out) {
    return out.append(PICTURE_LEAD).append(PICTURE_SECOND).append(0x80 + control);
  }

  private static void appendStateGuard(byte[] text, int from, int to, Buffer out) {
    if (hasStatePrefix(text, from, to)) {
      appendPicture(ESC, out);
    }
  }

  /** Returns whether {@code text} starts with the {@link #STATE_PREFIX}. */
  public static boolean hasStatePrefix(Bytes text) {
    return hasStatePrefix(text.array, text.from, text.to);
  }

  private static boolean hasStatePrefix(byte[] text, int from, int to) {
    return Scan.getWord(text, from) == STATE_WORD && to - from >= Long.BYTES;
  }

  /** Returns the text of a cell. */
  public static String unescape(Bytes cell) {
    return Utf8.decode(mayHavePicture(cell) ? decode(cell, new Buffer(cell.length())) : cell);
  }

  /** Returns the text of a cell: itself if it surely has no picture, or else {@code scratch}. */
  public static Bytes unescape(Bytes cell, Buffer scratch) {
    return mayHavePicture(cell) ? decode(cell, scratch.clear()) : cell;
  }

  private static boolean mayHavePicture(Bytes cell) {
    return Scan.indexOf(cell.array, cell.from, cell.to, PICTURE_LEAD) < cell.to;
  }

  private static Buffer decode(Bytes cell, Buffer text) {
    byte[] array = cell.array;
    int start = cell.from;
    int last = cell.to - PICTURE_BYTES;
    for (int index = start;
        (index = Scan.indexOf(array, index, cell.to, PICTURE_LEAD)) <= last;
        index++) {
      int control = array[index + 1] == PICTURE_SECOND ? (array[index + 2] & 0xFF) - 0x80 : -1;
      if (control == '\t' || Scan.isLineEnd(control)) {
        text.append(array, start, index).append(control);
        start = index + PICTURE_BYTES;
      } else if (control == ESC && hasStatePrefix(array, index + PICTURE_BYTES, cell.to)) {
        text.append(array, start, index);
        start = index + PICTURE_BYTES;
      }
    }
    return text.append(array, start, cell.to);
  }

  private static int findSpecialByte(byte[] array, int from, int to) {
    // Two words a step, as most cells then take one step and no exit is mispredicted.
    for (int index = from; index < to; index += 2 * Long.BYTES) {
      int offset =
          Scan.findFirstMark(
              markSpecials(Scan.getWord(array, index)),
              markSpecials(Scan.getWord(array, index + Long.BYTES)));
      if (offset < Math.min(2 * Long.BYTES, to - index)) {
        return index + offset;
      }
    }
    return to;
  }

  private static long markSpecials(long word) {
    return Scan.markFirst(word, '\t') | Scan.markFirst(word, '\n') | Scan.markFirst(word, '\r');
  }
}
