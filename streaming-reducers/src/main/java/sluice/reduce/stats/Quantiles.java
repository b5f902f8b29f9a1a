package sluice.reduce.stats;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.ObjLongConsumer;
import sluice.bytes.Bytes;
import sluice.types.number.Decimal;

/** For each state, the numbers or the sketch from which quantiles are found. */
public interface Quantiles {
  void reset(int state);

  /** Throws if {@code number} cannot be added. A number that can be packed always can. */
  default void validateNumber(Decimal number) {}

  void add(int state, Decimal number);

  /** Adds the numbers {@code packed[from, to)}, as {@link Decimal#pack} encodes them. */
  void addAll(int state, long[] packed, int from, int to);

  /** Passes a state to {@code items} as texts with counts, for saving. */
  void forEachItem(int state, ObjLongConsumer<Bytes> items);

  /** Merges in an item that {@link #forEachItem} has produced. */
  void addItem(int state, Bytes item, long count);

  void merge(int state, Quantiles other, int otherState);

  /** Returns the numbers at these ascending indexes of a state's numbers in sorted order. */
  List<BigDecimal> selectRanks(int state, List<Long> ranks);

  long getMemoryBytes();
}
