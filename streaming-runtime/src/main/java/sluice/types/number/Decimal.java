package sluice.types.number;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;

/** A reusable exact number: a long with a decimal scale where that is enough, else a BigDecimal. */
public final class Decimal {
  /** Any number of this many digits fits in a long. */
  public static final int COMPACT_DIGITS = 18;

  /** A decimal with a smaller unscaled magnitude is the shortest form of its nearest double. */
  public static final long EXACT_DOUBLE_LIMIT = 1_000_000_000_000_000L;

  static final int SCALE_BITS = 5;
  private static final long MAX_PACKED = Long.MAX_VALUE >> SCALE_BITS;
  private static final long[] POWERS_OF_TEN = new long[COMPACT_DIGITS + 1];

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i < POWERS_OF_TEN.length; i++) {
      POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
    }
  }

  long unscaled;
  int scale;

  /** If not null, this is the number, and {@link #unscaled} and {@link #scale} are unused. */
  @Nullable BigDecimal big;

  /** The decimal separator in input numbers: a point or a comma. */
  private final int decimalSeparator;

  public Decimal() {
    this(false);
  }

  /** Creates a number that reads {@code 1,5} as one and a half, if {@code decimalComma}. */
  public Decimal(boolean decimalComma) {
    this.decimalSeparator = decimalComma ? ',' : '.';
  }

  /** Like {@link #parse(byte[], int, int)}. */
  public boolean parse(Bytes text) {
    return parse(text.array(), text.from(), text.to());
  }

  /**
   * Parses an input number from {@code text[from, to)}.
   *
   * @return false if it {@link #isMissing}
   * @throws BadRecordException if it is not a number, or exceeds the digit limit
   */
  public boolean parse(byte[] text, int from, int to) {
    return parsePlain(text, from, to)
        || trySet(
            DecimalParser.parse(text, from, to, decimalSeparator == ',', DecimalParser.MAX_DIGITS));
  }

  /** Returns whether {@code text} is blank, or a missing-value marker such as NA or null. */
  public static boolean isMissing(Bytes text) {
    return DecimalParser.isMissing(text);
  }

  /** Like {@link #tryParse(byte[], int, int)}. */
  public boolean tryParse(Bytes text) {
    return tryParse(text.array(), text.from(), text.to());
  }

  /** Parses an input number, or returns false if the text is not one. */
  public boolean tryParse(byte[] text, int from, int to) {
    try {
      return parsePlain(text, from, to)
          || (DecimalParser.hasOnlyNumberBytes(text, from, to) && parse(text, from, to));
    } catch (BadRecordException e) {
      return false;
    }
  }

  /** Throws for {@code 1.234} or {@code 1.234,5}, whose point may mark thousands or decimals. */
  public static void rejectThousands(byte[] text, int from, int to) {
    if (DecimalParser.hasOnlyNumberBytes(text, from, to)) {
      DecimalParser.rejectThousands(new Slice().set(text, from, to));
    }
  }

  /** Parses the output of {@link #appendTo}, with a digit limit that allows for sums of squares. */
  public boolean parseTotal(byte[] text, int from, int to) {
    return parseShort(text, from, to, '.')
        || parseByDigit(text, from, to, '.')
        || trySet(
            DecimalParser.parse(
                text, from, to, false, 2 * DecimalParser.MAX_DIGITS + COMPACT_DIGITS));
  }

  /** Parses only the plain form, such as {@code -12.5}; returns false for anything else. */
  public boolean parsePlain(byte[] text, int from, int to) {
    return parseShort(text, from, to, decimalSeparator)
        || parseByDigit(text, from, to, decimalSeparator);
  }

  /** Parses a number only if {@link #appendWithZeros} reproduces its text, unlike 007 or -0. */
  public boolean parseCanonical(Bytes text) {
    return parsePlain(text.array(), text.from(), text.to())
        && isCanonicalText(text.array(), text.from(), text.to());
  }

  /**
   * Returns whether {@link #appendWithZeros} writes the plain text that this number was read from.
   */
  public boolean isCanonicalText(byte[] text, int from, int to) {
    int first = unscaled < 0 ? from + 1 : from;
    return text[to - 1] != '.'
        && (text[first] > '0'
            || (text[first] == '0' && (first + 1 == to || text[first + 1] == '.')));
  }

  /** Returns whether a word is a packed number, and not one of the two markers that vectors use. */
  public static boolean isPacked(long word) {
    return word > Long.MIN_VALUE + 1;
  }

  private boolean parseShort(byte[] text, int from, int to, int separator) {
    long packed = PlainNumbers.packShort(Scan.getWord(text, from), to - from, separator);
    if (packed != PlainNumbers.INVALID) {
      unpack(packed);
    }
    return packed != PlainNumbers.INVALID;
  }

  private boolean parseByDigit(byte[] text, int from, int to, int separator) {
    boolean negative = from < to && text[from] == '-';
    int start = negative ? from + 1 : from;
    int point = -1;
    long digits = 0;
    int index = start;
    while (index < to) {
      int digit = text[index] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (digit == separator - '0' && point < 0) {
        point = index;
      } else {
        return false;
      }
      index++;
    }
    int count = to - start - (point < 0 ? 0 : 1);
    if (count == 0 || count > COMPACT_DIGITS) {
      return false;
    }
    set(negative ? -digits : digits, point < 0 ? 0 : to - point - 1);
    return true;
  }

  private boolean trySet(@Nullable BigDecimal number) {
    if (number == null) {
      return false;
    }
    BigDecimal plain = number.scale() < 0 ? number.setScale(0) : number;
    if (plain.precision() <= COMPACT_DIGITS && plain.scale() <= COMPACT_DIGITS) {
      set(plain.unscaledValue().longValue(), plain.scale());
    } else {
      big = plain;
    }
    return true;
  }

  /** Makes this {@code unscaled} times ten to the minus {@code scale}, which is from 0 to 18. */
  public Decimal set(long unscaled, int scale) {
    this.unscaled = unscaled;
    this.scale = scale;
    if (big != null) {
      big = null;
    }
    return this;
  }

  /**
   * Returns the number and its scale packed in one long, or {@code fallback} if they do not fit.
   */
  public long pack(long fallback) {
    return big == null ? pack(unscaled, scale, fallback) : fallback;
  }

  /** Packs {@code unscaled} times ten to the minus {@code scale}, or returns {@code fallback}. */
  public static long pack(long unscaled, int scale, long fallback) {
    return fitsPacked(unscaled) ? unscaled << SCALE_BITS | scale : fallback;
  }

  private static boolean fitsPacked(long unscaled) {
    return Long.compareUnsigned(unscaled + (MAX_PACKED - 1), 2 * MAX_PACKED - 1) < 0;
  }

  public Decimal unpack(long packed) {
    return set(getUnscaled(packed), getScale(packed));
  }

  public static long getUnscaled(long packed) {
    return packed >> SCALE_BITS;
  }

  /** Returns the number of decimals of a packed number. */
  public static int getScale(long packed) {
    return (int) packed & ((1 << SCALE_BITS) - 1);
  }

  public BigDecimal toBigDecimal() {
    return big != null ? big : BigDecimal.valueOf(unscaled, scale);
  }

  /** Compares by value, so that 1.50 equals 1.5. */
  public int compare(Decimal other) {
    if (big != null || other.big != null) {
      return toBigDecimal().compareTo(other.toBigDecimal());
    }
    return scale == other.scale
        ? Long.compare(unscaled, other.unscaled)
        : compare(unscaled, scale, other.unscaled, other.scale);
  }

  private static int compare(long a, int scaleOfA, long b, int scaleOfB) {
    int commonScale = Math.max(scaleOfA, scaleOfB);
    return fitsShifted(a, commonScale - scaleOfA) && fitsShifted(b, commonScale - scaleOfB)
        ? Long.compare(shift(a, commonScale - scaleOfA), shift(b, commonScale - scaleOfB))
        : BigDecimal.valueOf(a, scaleOfA).compareTo(BigDecimal.valueOf(b, scaleOfB));
  }

  /** Appends the number in plain form: no exponent, and no zeros at the end of a fraction. */
  public void appendTo(Buffer out) {
    if (big != null) {
      out.append(big.stripTrailingZeros().toPlainString());
      return;
    }
    appendWithZeros(out);
    if (scale > 0) {
      out.setLength(trimFraction(out.array(), out.length()));
    }
  }

  /**
   * Returns where the number that ends at {@code to}, and has a point, ends without trailing zeros.
   */
  public static int trimFraction(byte[] text, int to) {
    int end = to;
    while (text[end - 1] == '0') {
      end--;
    }
    return text[end - 1] == '.' ? end - 1 : end;
  }

  /** Appends the number with all the digits of its fraction, as in {@code 12.50}. */
  public void appendWithZeros(Buffer out) {
    if (big != null) {
      out.append(big.toPlainString());
    } else if (scale == 0) {
      out.appendNumber(unscaled);
    } else {
      long integerPart = unscaled / POWERS_OF_TEN[scale];
      (unscaled < 0 && integerPart == 0 ? out.append('-') : out).appendNumber(integerPart);
      // A leading 1 preserves the fraction's leading zeros, and is then overwritten by the point.
      int point = out.length();
      out.appendNumber(POWERS_OF_TEN[scale] + Math.abs(unscaled % POWERS_OF_TEN[scale]))
              .array()[point] =
          '.';
    }
  }

  /** Returns the number if it is an integer that fits in a long, and otherwise {@code fallback}. */
  public long toLongOrDefault(long fallback) {
    return big == null && unscaled % POWERS_OF_TEN[scale] == 0
        ? unscaled / POWERS_OF_TEN[scale]
        : fallback;
  }

  /** Makes this the largest multiple of {@code step}, which is positive, that is not above it. */
  public Decimal floorTo(Decimal step) {
    int commonScale = Math.max(scale, step.scale);
    if (big == null
        && step.big == null
        && fitsShifted(unscaled, commonScale - scale)
        && fitsShifted(step.unscaled, commonScale - step.scale)) {
      long number = shift(unscaled, commonScale - scale);
      long floor = number - Math.floorMod(number, shift(step.unscaled, commonScale - step.scale));
      if (floor <= number) {
        set(floor, commonScale);
        return this;
      }
    }
    BigDecimal width = step.toBigDecimal();
    trySet(toBigDecimal().divide(width, 0, RoundingMode.FLOOR).multiply(width));
    return this;
  }

  /** Makes this {@code a} times {@code b}. */
  public Decimal setProduct(Decimal a, Decimal b) {
    long product = a.unscaled * b.unscaled;
    if (a.big == null
        && b.big == null
        && a.scale + b.scale <= COMPACT_DIGITS
        && Math.multiplyHigh(a.unscaled, b.unscaled) == product >> 63) {
      set(product, a.scale + b.scale);
    } else {
      trySet(a.toBigDecimal().multiply(b.toBigDecimal()));
    }
    return this;
  }

  public Decimal set(long integerPart) {
    return set(integerPart, 0);
  }

  public Decimal set(Decimal other) {
    unscaled = other.unscaled;
    scale = other.scale;
    big = other.big;
    return this;
  }

  public int signum() {
    return big != null ? big.signum() : Long.signum(unscaled);
  }

  /** Returns the unscaled value at {@code largerScale}, at which it must fit in a long. */
  long toUnscaled(int largerScale) {
    return shift(unscaled, largerScale - scale);
  }

  public Decimal set(BigDecimal number) {
    trySet(number);
    return this;
  }

  /** Returns whether {@code value} with {@code digitCount} zeros after it fits in a long. */
  public static boolean fitsShifted(long value, int digitCount) {
    long factor = POWERS_OF_TEN[digitCount];
    return Math.multiplyHigh(value, factor) == (value * factor) >> 63;
  }

  /**
   * Returns {@code value} with {@code digitCount} zeros after it, from 0 to 18. It may overflow.
   */
  public static long shift(long value, int digitCount) {
    return value * POWERS_OF_TEN[digitCount];
  }

  /** Returns the nearest double. */
  public double toDouble() {
    return big == null && Math.abs(unscaled) < 1L << 53 && unscaled != Long.MIN_VALUE
        ? (double) unscaled / (double) POWERS_OF_TEN[scale]
        : toBigDecimal().doubleValue();
  }
}
