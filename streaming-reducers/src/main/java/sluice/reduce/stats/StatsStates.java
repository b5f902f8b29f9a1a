package sluice.reduce.stats;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.Counter;
import sluice.Emitter;
import sluice.States;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Cells;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.exec.aggregate.Accumulator;
import sluice.exec.aggregate.SavedStates;
import sluice.reduce.Stats;
import sluice.reduce.stats.Moments.Part;
import sluice.types.number.Decimal;
import sluice.types.number.Doubles;
import sluice.types.vector.PairBatch;

/** The states of {@link Stats}, saved as the moments, then a semicolon and any quantiles. */
public final class StatsStates extends Accumulator {
  private static final Bytes LIST_PREFIX = Bytes.of(";");

  private final Counter emptyValues;
  private final List<Statistic> statistics;
  private final Moments moments;
  private final @Nullable Quantiles quantiles;
  private final @Nullable PendingNumbers pending;
  private final Decimal number;
  private final boolean decimalComma;
  private final Buffer result = new Buffer();

  public StatsStates(
      Counter emptyValues,
      boolean decimalComma,
      List<Statistic> statistics,
      Moments moments,
      @Nullable Quantiles quantiles) {
    this.moments = moments;
    this.decimalComma = decimalComma;
    this.emptyValues = emptyValues;
    this.number = new Decimal(decimalComma);
    this.statistics = statistics;
    this.quantiles = quantiles;
    this.pending = quantiles == null ? null : new PendingNumbers(quantiles);
  }

  @Override
  public void reset(int state) {
    moments.reset(state);
    if (pending != null) {
      pending.reset(state);
    }
  }

  @Override
  public long pack(Bytes value) {
    return number.parsePlain(value.array(), value.from(), value.to())
        ? number.pack(UNPACKED)
        : UNPACKED;
  }

  @Override
  public long @Nullable [][] encode(PairBatch pairs) {
    return pairs.values.length > 1 || decimalComma
        ? null
        : new long[][] {pairs.values[0].toNumbers(pairs.selection)};
  }

  boolean hasDecimalComma() {
    return decimalComma;
  }

  @Override
  public void addBatch(long[] entries, int from, int to, int stride) {
    addColumn(entries, from, to, stride, KEY_WORDS);
  }

  /** As {@link #addBatch}, for the number at word {@code offset} of each entry. */
  void addColumn(long[] entries, int from, int to, int stride, int offset) {
    for (int index = from; index < to && pending != null; index += stride) {
      if (Decimal.isPacked(entries[index + offset])) {
        pending.add((int) entries[index], entries[index + offset]);
      }
    }
    moments.addColumn(entries, from, to, stride, offset);
  }

  @Override
  public void countMissing(int cellCount) {
    emptyValues.add(cellCount);
  }

  @Override
  public void omitUnusedParts() {
    moments.omitUnusedParts();
  }

  @Override
  public long prefetch() {
    return moments.prefetch();
  }

  @Override
  public void add(int state, Bytes value) {
    if (Cells.findEnd(value, value.from()) < value.to()) {
      throw new BadRecordException(
          "the value " + Messages.quote(value) + " has several columns",
          "Give each statistic its column, as in sum(2). If the first are part of the key, give --keys N.");
    }
    addParsed(state, parse(value));
  }

  /**
   * Returns a cell's number, valid until the next call; or null. It throws for one it cannot add.
   */
  @Nullable Decimal parse(Bytes cell) {
    if (!number.parse(cell)) {
      return null;
    }
    if (quantiles != null) {
      quantiles.validateNumber(number);
    }
    return number;
  }

  void addParsed(int state, @Nullable Decimal next) {
    if (next == null) {
      emptyValues.increment();
      return;
    }
    if (quantiles != null) {
      quantiles.add(state, next);
    }
    moments.add(state, next);
  }

  @Override
  public void save(int state, Buffer out) {
    save(state, out, SavedStates.NO_SPLIT);
  }

  @Override
  public void save(int state, Buffer out, Runnable flushChunk) {
    moments.save(state, out);
    if (pending != null) {
      pending
          .flush(state)
          .forEachItem(state, SavedStates.newListWriter(LIST_PREFIX, out, flushChunk));
    }
  }

  @Override
  public void merge(int state, Bytes saved) {
    int end =
        quantiles == null ? saved.to() : Scan.indexOf(saved.array(), saved.from(), saved.to(), ';');
    moments.merge(state, new Slice().set(saved.array(), saved.from(), end));
    Quantiles target = quantiles;
    if (target != null && end < saved.to()) {
      SavedStates.readList(
          new Slice().set(saved.array(), end + 1, saved.to()),
          (item, count) -> target.addItem(state, item, count));
    }
  }

  @Override
  public void merge(int state, States other, int otherState) {
    StatsStates source = (StatsStates) other;
    moments.merge(state, source.moments, otherState);
    if (quantiles != null) {
      quantiles.merge(state, requireNonNull(source.pending).flush(otherState), otherState);
    }
  }

  @Override
  public void emit(int state, Bytes key, Emitter out) {
    result.clear();
    for (int i = 0; i < statistics.size(); i++) {
      append(statistics.get(i), state, i == 0 ? result : result.append('\t'));
    }
    out.emit(key, result);
  }

  void append(Statistic statistic, int state, Buffer result) {
    long count = moments.getCount(state);
    if (count == 0 && statistic.kind() != Statistic.Kind.COUNT) {
      return;
    }
    switch (statistic.kind()) {
      case COUNT -> result.appendNumber(count);
      case SUM -> moments.get(Part.SUM, state).appendTo(result);
      case MEAN -> Doubles.appendMean(moments.get(Part.SUM, state), count, result);
      case MIN -> moments.get(Part.MIN, state).appendTo(result);
      case MAX -> moments.get(Part.MAX, state).appendTo(result);
      case STDDEV -> result.append(count > 1 ? moments.formatStandardDeviation(state) : "");
      case QUANTILE ->
          number
              .set(computeQuantile(state, requireNonNull(statistic.fraction()), count))
              .appendTo(result);
      case DISTINCT -> throw new IllegalArgumentException("distinct is no statistic of numbers");
    }
  }

  /** Interpolates between the two numbers around rank {@code fraction * (count - 1)}. */
  private BigDecimal computeQuantile(int state, BigDecimal fraction, long count) {
    BigDecimal position = fraction.multiply(BigDecimal.valueOf(count - 1));
    long rank = position.longValue();

    Quantiles stateQuantiles = requireNonNull(pending).flush(state);
    List<BigDecimal> neighbors =
        stateQuantiles.selectRanks(state, List.of(rank, Math.min(rank + 1, count - 1)));

    BigDecimal increment =
        neighbors
            .get(1)
            .subtract(neighbors.get(0))
            .multiply(position.subtract(BigDecimal.valueOf(rank)));
    BigDecimal quantile = neighbors.get(0).add(increment);
    if (!(stateQuantiles instanceof QuantileSketches)) {
      return quantile;
    }
    // A sketch only approximates the extremes.
    BigDecimal min = moments.get(Part.MIN, state).toBigDecimal();
    BigDecimal max = moments.get(Part.MAX, state).toBigDecimal();
    if (position.signum() == 0 || rank == count - 1) {
      return rank == 0 ? min : max;
    }
    return QuantileSketches.round(quantile).max(min).min(max);
  }

  @Override
  public long memory() {
    return moments.getMemoryBytes() + (pending == null ? 0 : pending.getMemoryBytes());
  }

  @Override
  public boolean hasObjectStates() {
    return quantiles != null;
  }
}
