package sluice.types.number;

import sluice.bytes.Scan;

/**
 * Parses plain numbers, such as {@code -12.5}, to the form of {@link Decimal#pack}. It reads eight
 * bytes at once and has no branch that depends on the digits, which would often be mispredicted.
 */
public final class PlainNumbers {
  /** The result of {@link #packShort} for text that it cannot parse. */
  static final long INVALID = -1;

  private static final long ZEROS = Scan.LOW_BITS * '0';

  private static final int MINUS = '-' ^ '0';

  /** A shorter run of cells with one scale shows that the column's cells vary. */
  private static final int MIN_UNIFORM_CELLS = 16;

  private PlainNumbers() {}

  /**
   * Parses the cells of {@code rows[start, end)} into {@code out}, and returns the index in {@code
   * rows} of the first that it cannot parse, or {@code end}. It parses integers of up to 16 digits,
   * and numbers with up to 7 digits before the point and 8 after it.
   *
   * @param text the cells, each followed by at least 16 bytes
   * @param bounds the start and the end of each row's cell
   * @param missing the result for an empty cell
   */
  public static int parseColumn(
      byte[] text, int[] bounds, int[] rows, int start, int end, long[] out, long missing) {
    int index = start;
    while (index < end) {
      int uniformEnd = parseUniformCells(text, bounds, rows, index, end, out);
      if (uniformEnd > index
          && uniformEnd < end
          && text[bounds[2 * rows[uniformEnd]]] == '-'
          && text[bounds[2 * rows[index]]] != '-') {
        index = uniformEnd;
        continue;
      }
      int limit =
          Math.min(
              end,
              uniformEnd + (uniformEnd - index < MIN_UNIFORM_CELLS ? 8 * MIN_UNIFORM_CELLS : 1));
      index = parseMixedCells(text, bounds, rows, uniformEnd, limit, out, missing);
      if (index < limit) {
        break;
      }
    }
    return index;
  }

  /**
   * Parses cells while they have at most 8 bytes and as many decimals as the first. They may have a
   * sign only if the first has.
   */
  private static int parseUniformCells(
      byte[] text, int[] bounds, int[] rows, int start, int end, long[] out) {
    int firstFrom = bounds[2 * rows[start]];
    long first =
        alignDigits(
            Scan.getWordUnchecked(text, firstFrom),
            Math.min(bounds[2 * rows[start] + 1] - firstFrom, Long.BYTES));
    long point = Long.highestOneBit(Scan.markAll(first, '.' ^ '0')) >>> 7;
    boolean isSigned = text[firstFrom] == '-';
    if (point == 0 && !isSigned) {
      return parseNaturalCells(text, bounds, rows, start, end, out);
    }
    int scale = countDecimals(point);
    int pointLength = Long.signum(point);
    long integerMask = point - pointLength;
    // Adding this sets the high bit of a digit above 9, and of any other byte in place of the
    // point.
    long excess = Scan.LOW_BITS * (128 - 10) + point * 9;
    for (int i = start; i < end; i++) {
      int row = rows[i];
      int from = bounds[2 * row];
      int length = bounds[2 * row + 1] - from;
      long word = Scan.getWordUnchecked(text, from) ^ ZEROS;
      long sign = isSigned ? getSignMask(word) : 0;
      long digits = (word ^ (sign & MINUS)) << (-Byte.SIZE * length) ^ (point * ('.' ^ '0'));
      if (((digits | (digits + excess)) & Scan.HIGH_BITS) != 0
          || length > Long.BYTES
          || length + (int) sign <= pointLength) {
        return i;
      }
      long unscaled = combineDigits(digits + (digits & integerMask) * 0xFF);
      out[row] = ((unscaled ^ sign) - sign) << Decimal.SCALE_BITS | scale;
    }
    return end;
  }

  /** Parses cells while they have from 1 to 8 digits and nothing else. */
  private static int parseNaturalCells(
      byte[] text, int[] bounds, int[] rows, int start, int end, long[] out) {
    for (int i = start; i < end; i++) {
      int row = rows[i];
      int from = bounds[2 * row];
      int length = bounds[2 * row + 1] - from;
      long digits = (Scan.getWordUnchecked(text, from) ^ ZEROS) << (-Byte.SIZE * length);
      if ((Scan.markNonDigits(digits) | ((length - 1) & -Long.BYTES)) != 0) {
        return i;
      }
      out[row] = combineDigits(digits) << Decimal.SCALE_BITS;
    }
    return end;
  }

  /**
   * Parses each cell as two integers: those around its point, or else its last 8 digits and the
   * rest.
   */
  private static int parseMixedCells(
      byte[] text, int[] bounds, int[] rows, int start, int end, long[] out, long missing) {
    for (int i = start; i < end; i++) {
      int row = rows[i];
      int to = bounds[2 * row + 1];
      if (bounds[2 * row] == to) {
        out[row] = missing;
        continue;
      }
      int sign = (int) getSignMask(text[bounds[2 * row]] ^ '0');
      int from = bounds[2 * row] - sign;
      int length = to - from;
      long word = Scan.getWordUnchecked(text, from);
      int pointOffset = Scan.findFirstMark(Scan.markFirst(word, '.'));
      // All ones if the cell has a point.
      int hasPoint = (pointOffset - Math.min(length, Long.BYTES)) >> 31;
      int headLength = (pointOffset & hasPoint) | (Math.max(length - Long.BYTES, 0) & ~hasPoint);
      int tailLength = length - headLength + hasPoint;
      long head = alignDigits(word, headLength);
      long tail = alignDigits(Scan.getWordUnchecked(text, to - tailLength), tailLength);
      if ((Scan.markNonDigits(head) | Scan.markNonDigits(tail)) != 0
          || Math.max(headLength, tailLength) > Long.BYTES
          || length + hasPoint == 0) {
        return i;
      }
      long unscaled = Decimal.shift(combineDigits(head), tailLength) + combineDigits(tail);
      out[row] = ((unscaled ^ sign) - sign) << Decimal.SCALE_BITS | (tailLength & hasPoint);
    }
    return end;
  }

  /**
   * Parses the first {@code length} bytes of {@code word} as an unsigned number of up to 8 bytes.
   */
  static long packShort(long word, int length, int separator) {
    long aligned = alignDigits(word, length);
    long point = Long.lowestOneBit(Scan.markNonDigits(aligned)) >>> 7;
    long digits = aligned ^ (point * (separator ^ '0'));
    int pointLength = Long.signum(point);
    if ((Scan.markNonDigits(digits) | (digits & (point * 0xFF))) != 0
        || length > Long.BYTES
        || length <= pointLength) {
      return INVALID;
    }
    return combineDigits(digits + (digits & (point - pointLength)) * 0xFF) << Decimal.SCALE_BITS
        | countDecimals(point);
  }

  /** Returns -1 if the first of {@code digits} is a minus sign, and otherwise 0. */
  private static long getSignMask(long digits) {
    return (((digits & 0xFF) ^ MINUS) - 1) >> 63;
  }

  /** Returns the values of the first {@code length} bytes of {@code word}, after leading zeros. */
  private static long alignDigits(long word, int length) {
    // Two shifts, as one of 64 bits would have no effect.
    int halfShift = Integer.SIZE - 4 * length;
    return (word ^ ZEROS) << halfShift << halfShift;
  }

  /**
   * Returns the number of bytes after the one whose low bit is {@code point}, or 0 if that is 0.
   */
  private static int countDecimals(long point) {
    return (Long.numberOfLeadingZeros(point) >>> 3) & 7;
  }

  /** Returns the number whose digits are the bytes of a word, the most significant first. */
  private static long combineDigits(long digits) {
    // Each product adds a lane, times its radix, to the lane above.
    long pairs = ((digits * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * (10_000L << 32 | 1)) >>> 32;
  }
}
