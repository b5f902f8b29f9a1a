package sluice.types.number;

import java.math.BigDecimal;

/** Exact arithmetic on numbers that {@link Decimal#pack} has encoded as longs. */
public final class PackedDecimals {
  /** The result of an operation that does not fit in a packed number. */
  public static final long OVERFLOW = Long.MIN_VALUE;

  /** The bound of a rescaled number's magnitude. The two markers of vectors lie beyond it. */
  private static final long RESCALED_LIMIT = 1L << (Long.SIZE - Decimal.SCALE_BITS - 2);

  /** Masks a difference of scales to a table index. A negative one is then past every scale. */
  private static final int SHIFT_MASK = (2 << Decimal.SCALE_BITS) - 1;

  /** For each count of digits to append, the power of ten. */
  private static final long[] FACTORS = new long[SHIFT_MASK + 1];

  /** For each count of digits to append, the bound of the operand's magnitude; 0 if invalid. */
  private static final long[] LIMITS = new long[SHIFT_MASK + 1];

  static {
    for (int digitCount = 0; digitCount <= Decimal.COMPACT_DIGITS; digitCount++) {
      FACTORS[digitCount] = Decimal.shift(1, digitCount);
      LIMITS[digitCount] = RESCALED_LIMIT / FACTORS[digitCount];
    }
  }

  private PackedDecimals() {}

  /** Returns the product. It is {@link #OVERFLOW} too if an operand is not a packed number. */
  public static long multiply(long left, long right) {
    long a = Decimal.getUnscaled(left);
    long b = Decimal.getUnscaled(right);
    int scale = Decimal.getScale(left) + Decimal.getScale(right);
    return Math.multiplyHigh(a, b) == (a * b) >> 63
            && scale <= Decimal.COMPACT_DIGITS
            && Decimal.isPacked(left)
            && Decimal.isPacked(right)
        ? Decimal.pack(a * b, scale, OVERFLOW)
        : OVERFLOW;
  }

  /**
   * Returns {@code left + sign * right}, where {@code sign} is 1 or -1. It is {@link #OVERFLOW} too
   * if an operand is not a packed number.
   */
  public static long add(long left, long right, int sign) {
    int scale = Math.max(Decimal.getScale(left), Decimal.getScale(right));
    long a = rescale(left, scale);
    long b = rescale(right, scale);
    return a == OVERFLOW || b == OVERFLOW ? OVERFLOW : Decimal.pack(a + sign * b, scale, OVERFLOW);
  }

  /** Compares by value, and returns -1, 0 or 1. */
  public static int compare(long left, long right) {
    if (Decimal.getScale(left) == Decimal.getScale(right)) {
      return Long.signum(Decimal.getUnscaled(left) - Decimal.getUnscaled(right));
    }
    int scale = Math.max(Decimal.getScale(left), Decimal.getScale(right));
    long a = rescale(left, scale);
    long b = rescale(right, scale);
    return a == OVERFLOW || b == OVERFLOW
        ? toBigDecimal(left).compareTo(toBigDecimal(right))
        : Long.signum(a - b);
  }

  /**
   * Returns the unscaled value of {@code word} at {@code scale}, of which only the low six bits are
   * read. It is {@link #OVERFLOW} if the word is not a packed number, has more decimals, or would
   * exceed a packed number's range.
   */
  static long rescale(long word, int scale) {
    long unscaled = Decimal.getUnscaled(word);
    int digitCount = (scale - Decimal.getScale(word)) & SHIFT_MASK;
    if (digitCount == 0 && Decimal.isPacked(word)) {
      return unscaled;
    }
    long limit = LIMITS[digitCount];
    return Long.compareUnsigned(unscaled + limit, 2 * limit) < 0
        ? unscaled * FACTORS[digitCount]
        : OVERFLOW;
  }

  private static BigDecimal toBigDecimal(long packed) {
    return BigDecimal.valueOf(Decimal.getUnscaled(packed), Decimal.getScale(packed));
  }
}
