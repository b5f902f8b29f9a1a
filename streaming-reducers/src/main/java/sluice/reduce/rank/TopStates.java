package sluice.reduce.rank;

import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import sluice.Context;
import sluice.Counter;
import sluice.Emitter;
import sluice.States;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Cells;
import sluice.exec.aggregate.SavedStates;
import sluice.reduce.base.ListStates;
import sluice.reduce.rank.RankingReducer.Ranking;
import sluice.types.number.Decimal;
import sluice.types.vector.PairBatch;

/** The states of {@code top}, and of a {@code min} or {@code max} that emits whole values. */
public class TopStates extends ListStates {
  private final Counter emptyValues;
  private final Ranking ranking;
  private final TopLists lists;
  private final TieBreaker tieBreaker;
  private boolean anyEmitted;
  private final Decimal number = new Decimal();
  private final Buffer text = new Buffer();

  /**
   * For each full state, the packed number that a candidate must reach to be among the best. This
   * one comparison rejects most candidates.
   */
  private long[] thresholds = {};

  /**
   * For each state, the most tabs in a value whose ranked cell was missing. A key that has only
   * such values gets as many empty cells, so that its line has the width of the others.
   */
  private int[] skippedTabCounts = {};

  /** The packed numbers, if the capacity is small. They join {@link #lists} only when listed. */
  private final @Nullable TopNumbers topNumbers;

  public TopStates(Counter emptyValues, Ranking ranking, TopLists lists, Context context) {
    this.tieBreaker = new TieBreaker(context);
    this.emptyValues = emptyValues;
    this.ranking = ranking;
    this.lists = lists;
    int capacity = lists.getFixedCapacity();
    this.topNumbers =
        capacity > 0
                && capacity <= TopNumbers.MAX_CAPACITY
                && ranking.ranksPlainNumbers()
                && tieBreaker.usesByteOrder()
            ? new TopNumbers(capacity, ranking.largestFirst)
            : null;
  }

  @Override
  public final void reset(int state) {
    lists.reset(state);
    if (topNumbers != null) {
      topNumbers.reset(state);
    }
    if (state == thresholds.length) {
      thresholds = Arrays.copyOf(thresholds, 2 * state + 16);
      skippedTabCounts = Arrays.copyOf(skippedTabCounts, thresholds.length);
    }
    thresholds[state] = UNPACKED;
    skippedTabCounts[state] = 0;
  }

  /** Packs a value that is one number, if formatting that number reproduces its text. */
  @Override
  public final long pack(Bytes value) {
    return ranking.ranksPlainNumbers() && number.parseCanonical(value)
        ? number.pack(UNPACKED)
        : UNPACKED;
  }

  @Override
  public final long @Nullable [][] encode(PairBatch pairs) {
    if (pairs.values.length > 1 || !ranking.ranksPlainNumbers()) {
      return null;
    }
    return new long[][] {pairs.values[0].toCanonicalNumbers(pairs.selection)};
  }

  @Override
  public final void addBatch(long[] entries, int from, int to, int stride) {
    for (int index = from; index < to; index += stride) {
      if (Decimal.isPacked(entries[index + KEY_WORDS])) {
        addPacked((int) entries[index], entries[index + KEY_WORDS]);
      }
    }
  }

  private void addPacked(int state, long packed) {
    if (topNumbers != null) {
      topNumbers.offer(state, packed);
    } else if (!isBelowThreshold(state, packed)) {
      add(state, format(packed), 1);
    }
  }

  @Override
  public final void countMissing(int cellCount) {
    emptyValues.add(cellCount);
  }

  @Override
  public final void merge(int state, States other, int otherState) {
    TopStates source = (TopStates) other;
    updateSkippedTabCount(state, source.skippedTabCounts[otherState]);
    if (topNumbers != null && source.topNumbers != null && source.lists.isEmpty(otherState)) {
      source.topNumbers.forEach(otherState, packed -> addPacked(state, packed));
    } else {
      super.merge(state, other, otherState);
    }
  }

  @Override
  public final long prefetch() {
    return topNumbers == null ? 0 : topNumbers.prefetch();
  }

  @Override
  public final boolean hasPackedObjectStates() {
    return topNumbers == null;
  }

  private Bytes format(long packed) {
    number.unpack(packed).appendWithZeros(text.clear());
    return text;
  }

  private boolean isBelowThreshold(int state, long packed) {
    return packed != UNPACKED
        && thresholds[state] != UNPACKED
        && ranking.isWorse(packed, thresholds[state]);
  }

  @Override
  public final void add(int state, Bytes value, long count) {
    if (isBelowThreshold(state, ranking.packRankedCell(value))) {
      return;
    }
    Bytes rank = ranking.computeRank(value);
    if (rank == null) {
      emptyValues.increment();
      updateSkippedTabCount(state, Cells.countCells(value) - 1);
    } else {
      lists.offer(state, rank, tieBreaker.addPrefix(value), count);
      Bytes worst = lists.getWorstIfFull(state);
      thresholds[state] =
          worst == null ? UNPACKED : ranking.packRankedCell(tieBreaker.removePrefix(worst));
    }
  }

  private void updateSkippedTabCount(int state, int tabCount) {
    skippedTabCounts[state] = Math.max(skippedTabCounts[state], tabCount);
  }

  private Bytes newEmptyCells(int state) {
    return Bytes.of("\t".repeat(skippedTabCounts[state]));
  }

  /** Saves the empty cells of a state that has no ranked value, as a value of tabs. */
  @Override
  public final void save(int state, Buffer out, Runnable flushChunk) {
    if (skippedTabCounts[state] > 0
        && lists.isEmpty(state)
        && (topNumbers == null || topNumbers.isEmpty(state))) {
      SavedStates.newListWriter(Bytes.of(""), out, flushChunk).accept(newEmptyCells(state), 1);
    } else {
      super.save(state, out, flushChunk);
    }
  }

  @Override
  public final void merge(int state, Bytes saved) {
    SavedStates.readList(
        saved,
        (value, count) -> {
          if (Cells.areAllEmpty(value) && ranking.computeRank(value) == null) {
            updateSkippedTabCount(state, value.length());
          } else {
            add(state, value, count);
          }
        });
  }

  @Override
  public final void forEachValue(int state, ObjLongConsumer<Bytes> values) {
    if (topNumbers != null) {
      if (lists.isEmpty(state)) {
        topNumbers.forEach(state, packed -> values.accept(format(packed), 1));
        return;
      }
      topNumbers.forEach(state, packed -> add(state, format(packed), 1));
      topNumbers.reset(state);
    }
    lists.forEachItem(state, (item, count) -> values.accept(tieBreaker.removePrefix(item), count));
  }

  @Override
  public void emit(int state, Bytes key, Emitter out) {
    anyEmitted = false;
    forEachValue(
        state,
        (value, count) -> {
          anyEmitted = true;
          for (long i = 0; i < count; i++) {
            out.emit(key, value);
          }
        });
    if (!anyEmitted) {
      out.emit(key, newEmptyCells(state));
    }
  }

  @Override
  public final long memory() {

    return lists.getMemoryBytes()
        + (topNumbers == null ? 0 : topNumbers.getMemoryBytes())
        + (long) (Long.BYTES + Integer.BYTES) * thresholds.length;
  }
}
