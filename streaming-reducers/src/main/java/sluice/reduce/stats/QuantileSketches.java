package sluice.reduce.stats;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.mapping.CubicallyInterpolatedMapping;
import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.store.SparseStore;
import com.datadoghq.sketch.ddsketch.store.Store;
import com.datadoghq.sketch.ddsketch.store.UnboundedSizeDenseStore;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.DoubleText;
import sluice.error.BadRecordException;
import sluice.exec.aggregate.SavedStates;
import sluice.types.number.Decimal;

/** Counts numbers in the bins of a DDSketch, whose counts are the same in any order of merges. */
public final class QuantileSketches implements Quantiles {
  /** Bins accurate to 0.5%: with the rounding to {@link #DIGITS}, within the promised 1%. */
  private static final IndexMapping BINS = new CubicallyInterpolatedMapping(0.005);

  private static final MathContext DIGITS = new MathContext(4);
  private static final int MAX_INDEX = BINS.index(BINS.maxIndexableValue());
  private static final int SKETCH_BYTES = 256;

  /** A sketch keeps its bins in a tree until it has had this many changes, and then in an array. */
  private static final int SPARSE_CHANGES = 32;

  private static final int SPARSE_BIN_BYTES = 80;

  private static final class State {
    DDSketch sketch = new DDSketch(BINS, SparseStore::new);
    int changeCount;
    long bytes = SKETCH_BYTES;
  }

  private final List<State> states = new ArrayList<>();
  private final Buffer text = new Buffer();
  private long memoryBytes;
  private final Decimal unpacked = new Decimal();

  @Override
  public void reset(int state) {
    if (state == states.size()) {
      states.add(new State());
    } else {
      memoryBytes -= states.set(state, new State()).bytes;
    }
    memoryBytes += SKETCH_BYTES;
  }

  @Override
  public void validateNumber(Decimal number) {
    if (Math.abs(number.toDouble()) > BINS.maxIndexableValue()) {
      throw new BadRecordException(
          "a number is too large for --approx, which ends at 1e308", "Leave --approx out.");
    }
  }

  @Override
  public void add(int state, Decimal number) {
    states.get(state).sketch.accept(number.toDouble());
    recordChanges(state, 1);
  }

  @Override
  public void addAll(int state, long[] packed, int from, int to) {
    DDSketch sketch = states.get(state).sketch;
    for (int index = from; index < to; index++) {
      sketch.accept(unpacked.unpack(packed[index]).toDouble());
    }
    recordChanges(state, to - from);
  }

  /** An item is {@code p} or {@code n} and a positive or negative bin's index; or {@code z}. */
  @Override
  public void forEachItem(int state, ObjLongConsumer<Bytes> items) {
    DDSketch sketch = states.get(state).sketch;
    Store negative = sketch.getNegativeValueStore();
    Store positive = sketch.getPositiveValueStore();
    negative.forEach(
        (index, count) -> items.accept(text.clear().append('n').appendNumber(index), (long) count));
    long zeros = (long) (sketch.getCount() - negative.getTotalCount() - positive.getTotalCount());
    if (zeros > 0) {
      items.accept(text.clear().append('z'), zeros);
    }
    positive.forEach(
        (index, count) -> items.accept(text.clear().append('p').appendNumber(index), (long) count));
  }

  @Override
  public void addItem(int state, Bytes item, long count) {
    DDSketch sketch = states.get(state).sketch;
    int kind = item.isEmpty() || count < 1 ? 0 : item.array()[item.from()];
    if (kind == 'z') {
      sketch.accept(0, (double) count);
      return;
    }
    long index =
        kind == 'p' || kind == 'n'
            ? SavedStates.parseSigned(item.array(), item.from() + 1, item.to())
            : Integer.MAX_VALUE;
    if (Math.abs(index) > MAX_INDEX) {
      throw SavedStates.newCorruptException(item);
    }
    (kind == 'p' ? sketch.getPositiveValueStore() : sketch.getNegativeValueStore())
        .add((int) index, count);
    recordChanges(state, 1);
  }

  @Override
  public void merge(int state, Quantiles other, int otherState) {
    State source = ((QuantileSketches) other).states.get(otherState);
    states.get(state).sketch.mergeWith(source.sketch);
    recordChanges(state, source.changeCount);
  }

  @Override
  public List<BigDecimal> selectRanks(int state, List<Long> ranks) {
    DDSketch sketch = states.get(state).sketch;
    double count = sketch.getCount();
    List<BigDecimal> found = new ArrayList<>();
    for (long rank : ranks) {
      if (rank >= (long) count) {
        throw SavedStates.newIncompleteException();
      }
      // The sketch converts the fraction back to a rank. Adding 0.5 prevents rounding to a lower
      // one.
      double fraction = Math.min(1, (rank + 0.5) / (count - 1));
      found.add(new BigDecimal(DoubleText.toJavaString(sketch.getValueAtQuantile(fraction))));
    }
    return found;
  }

  /** Rounds a quantile to the digits that are significant. */
  static BigDecimal round(BigDecimal quantile) {
    return quantile.round(DIGITS);
  }

  private void recordChanges(int number, int changeCount) {
    State state = states.get(number);
    if (state.changeCount < SPARSE_CHANGES) {
      state.changeCount += changeCount;
      if (state.changeCount >= SPARSE_CHANGES) {
        DDSketch dense = new DDSketch(BINS, UnboundedSizeDenseStore::new);
        dense.mergeWith(state.sketch);
        state.sketch = dense;
      }
    }
    memoryBytes -= state.bytes;
    state.bytes =
        SKETCH_BYTES
            + (state.changeCount < SPARSE_CHANGES
                ? (long) SPARSE_BIN_BYTES * state.changeCount
                : estimateBytes(state.sketch.getNegativeValueStore())
                    + estimateBytes(state.sketch.getPositiveValueStore()));
    memoryBytes += state.bytes;
  }

  private static long estimateBytes(Store dense) {
    return dense.isEmpty()
        ? 0
        : (long) Double.BYTES * (dense.getMaxIndex() - dense.getMinIndex() + Long.SIZE);
  }

  @Override
  public long getMemoryBytes() {
    return memoryBytes;
  }
}
