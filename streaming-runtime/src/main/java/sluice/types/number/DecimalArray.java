package sluice.types.number;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Scan;

/**
 * An exact number and a count for each index, both zero at first.
 *
 * <p>An entry is two adjacent longs: the unscaled number, then the count with the scale in its low
 * byte. What does not fit there moves to a BigDecimal beside it, and the longs start again from
 * zero; so even a huge total seldom allocates.
 */
public final class DecimalArray {
  /** How an entry combines its numbers. */
  public enum Fold {
    SUM,
    MIN,
    MAX;

    /** Returns whether a new value replaces the current extreme, from their {@code comparison}. */
    public boolean shouldReplace(int comparison) {
      return this == MAX ? comparison > 0 : comparison < 0;
    }
  }

  /** The maximum count of an entry. */
  public static final long MAX_COUNT = Long.MAX_VALUE >> Byte.SIZE;

  private static final int SCALE_MASK = 0xFF;
  private static final int BIG_OVERHEAD_BYTES = 96;

  private final Decimal extreme = new Decimal();
  private final Decimal operand = new Decimal();
  private long[] entries = new long[16];
  private @Nullable BigDecimal[] overflow = new BigDecimal[0];
  private long overflowBytes;

  /** Sets an entry to zero, growing the array if necessary. */
  public void reset(int index) {
    if (2 * index >= entries.length) {
      entries = Arrays.copyOf(entries, 4 * Integer.highestOneBit(index));
    }
    entries[2 * index] = 0;
    entries[2 * index + 1] = 0;
    if (getOverflow(index) != null) {
      setOverflow(index, null);
    }
  }

  /** Reads the entries into the cache; see {@link Scan#prefetch}. */
  public long prefetch() {
    return Scan.prefetch(entries);
  }

  public long getCount(int index) {
    return entries[2 * index + 1] >>> Byte.SIZE;
  }

  /** Adds {@code number} to an entry's number, and {@code count} to its count. */
  public void add(int index, Decimal number, long count) {
    if (number.big == null) {
      add(index, number.unscaled, number.scale, count);
    } else {
      entries[2 * index + 1] += count << Byte.SIZE;
      addOverflow(index, number.big);
    }
  }

  private void add(int index, long unscaled, int scale, long count) {
    long countAndScale = entries[2 * index + 1] + (count << Byte.SIZE);
    entries[2 * index + 1] = countAndScale;
    if ((countAndScale & SCALE_MASK) != scale || !tryAdd(index, unscaled)) {
      addAcrossScales(index, unscaled, scale);
    }
  }

  private boolean tryAdd(int index, long addend) {
    if (overflows(entries[2 * index], addend)) {
      return false;
    }
    entries[2 * index] += addend;
    return true;
  }

  private static boolean overflows(long augend, long addend) {
    long sum = augend + addend;
    return ((augend ^ sum) & (addend ^ sum)) < 0;
  }

  private void addAcrossScales(int index, long addend, int addendScale) {
    long current = entries[2 * index];
    int currentScale = getScale(index);
    int commonScale = Math.max(currentScale, addendScale);
    if (Decimal.fitsShifted(current, commonScale - currentScale)
        && Decimal.fitsShifted(addend, commonScale - addendScale)) {
      store(index, Decimal.shift(current, commonScale - currentScale), commonScale);
      if (tryAdd(index, Decimal.shift(addend, commonScale - addendScale))) {
        return;
      }
    }
    addOverflow(index, BigDecimal.valueOf(current, currentScale));
    store(index, addend, addendScale);
  }

  /** Folds {@code number}, which stands for {@code count} values, into an entry. */
  public void fold(Fold fold, int index, Decimal number, long count) {
    if (fold == Fold.SUM) {
      add(index, number, count);
    } else if (getCount(index) == 0 || fold.shouldReplace(number.compare(get(index, extreme)))) {
      reset(index);
      add(index, number, 1);
    }
  }

  /**
   * Folds a column of packed numbers in. The rows of {@code rows[from, to)} have {@code stride}
   * words each: an entry's index comes first, and its number is at {@code offset}. Missing ones are
   * skipped.
   */
  public void foldColumn(Fold fold, long[] rows, int from, int to, int stride, int offset) {
    if (fold == Fold.SUM) {
      addColumn(rows, from, to, stride, offset);
    } else {
      foldExtremes(fold, rows, from, to, stride, offset);
    }
  }

  private void addColumn(long[] rows, int from, int to, int stride, int offset) {
    for (int row = from; (row = addRescaled(rows, row, to, stride, offset)) < to; row += stride) {
      long packed = rows[row + offset];
      if (Decimal.isPacked(packed)) {
        add((int) rows[row], Decimal.getUnscaled(packed), Decimal.getScale(packed), 1);
      }
    }
  }

  /** Adds rows until one is missing or does not fit its entry's scale; returns that row. */
  private int addRescaled(long[] rows, int from, int to, int stride, int offset) {
    long[] words = entries;
    int row = from;
    for (; row < to; row += stride) {
      int index = 2 * (int) rows[row];
      long packed = rows[row + offset];
      long countAndScale = words[index + 1];

      long addend = PackedDecimals.rescale(packed, (int) countAndScale);
      if (addend == PackedDecimals.OVERFLOW || overflows(words[index], addend)) {
        break;
      }
      words[index] += addend;
      words[index + 1] = countAndScale + (1 << Byte.SIZE);
    }
    return row;
  }

  private void foldExtremes(Fold fold, long[] rows, int from, int to, int stride, int offset) {
    for (int row = from;
        (row = foldRescaled(fold, rows, row, to, stride, offset)) < to;
        row += stride) {
      if (Decimal.isPacked(rows[row + offset])) {
        fold(fold, (int) rows[row], operand.unpack(rows[row + offset]), 1);
        raiseScale((int) rows[row], operand.scale);
      }
    }
  }

  /** Gives an entry at least {@code scale} decimals, if its number then still fits. */
  private void raiseScale(int index, int scale) {
    int digitCount = scale - getScale(index);
    if (digitCount > 0 && Decimal.fitsShifted(entries[2 * index], digitCount)) {
      store(index, Decimal.shift(entries[2 * index], digitCount), scale);
    }
  }

  /**
   * Folds rows until one is missing, has an empty entry or does not fit its entry's scale; returns
   * that row.
   */
  private int foldRescaled(Fold fold, long[] rows, int from, int to, int stride, int offset) {
    long[] words = entries;
    long inversion = fold == Fold.MAX ? 0 : -1;
    int row = from;
    for (int end = overflow.length == 0 ? to : from; row < end; row += stride) {
      int index = 2 * (int) rows[row];
      long packed = rows[row + offset];
      int countAndScale = (int) words[index + 1];
      long number = PackedDecimals.rescale(packed, countAndScale);
      if (number == PackedDecimals.OVERFLOW || countAndScale <= SCALE_MASK) {
        break;
      }
      // A new extreme is rare, so this branch is predicted.
      if ((number ^ inversion) > (words[index] ^ inversion)) {
        words[index] = number;
      }
    }
    return row;
  }

  /** Adds the squares of a column, which is laid out as for {@link #foldColumn}. */
  public void addSquares(long[] rows, int from, int to, int stride, int offset) {
    for (int row = from; row < to; row += stride) {
      if (Decimal.isPacked(rows[row + offset])) {
        addSquare((int) rows[row], rows[row + offset]);
      }
    }
  }

  private void addSquare(int index, long packed) {
    long unscaled = Decimal.getUnscaled(packed);
    int scale = 2 * Decimal.getScale(packed);
    if (unscaled == (int) unscaled && scale <= Decimal.COMPACT_DIGITS) {
      add(index, unscaled * unscaled, scale, 1);
    } else {
      add(index, operand.setProduct(operand.unpack(packed), operand), 1);
    }
  }

  /** Copies an entry's number to {@code result}. */
  public Decimal get(int index, Decimal result) {
    result.set(entries[2 * index], getScale(index));
    BigDecimal overflowValue = getOverflow(index);
    if (overflowValue != null) {
      result.big = overflowValue.add(result.toBigDecimal());
    }
    return result;
  }

  /** Returns the approximate size in bytes. */
  public long getMemoryBytes() {
    return (long) Long.BYTES * entries.length
        + (long) Integer.BYTES * overflow.length
        + overflowBytes;
  }

  private int getScale(int index) {
    return (int) (entries[2 * index + 1] & SCALE_MASK);
  }

  private void store(int index, long unscaled, int scale) {
    entries[2 * index] = unscaled;
    entries[2 * index + 1] += scale - getScale(index);
  }

  private @Nullable BigDecimal getOverflow(int index) {
    return index < overflow.length ? overflow[index] : null;
  }

  private void addOverflow(int index, BigDecimal addend) {
    BigDecimal current = getOverflow(index);
    setOverflow(index, current == null ? addend : current.add(addend));
  }

  private void setOverflow(int index, @Nullable BigDecimal number) {
    if (index >= overflow.length) {
      overflow = Arrays.copyOf(overflow, entries.length / 2);
    }
    overflowBytes += estimateBytes(number) - estimateBytes(overflow[index]);
    overflow[index] = number;
  }

  private static long estimateBytes(@Nullable BigDecimal number) {
    return number == null ? 0 : BIG_OVERHEAD_BYTES + number.unscaledValue().bitLength() / Byte.SIZE;
  }
}
