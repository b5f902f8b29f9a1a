package sluice.reduce.stats;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import sluice.Context;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.exec.aggregate.SavedStates;
import sluice.exec.sort.MultisetCursor;
import sluice.exec.sort.SortKeys;
import sluice.exec.sort.SpillingMultisets;
import sluice.reduce.base.LongLists;
import sluice.types.number.Decimal;
import sluice.types.number.Ordinals;

/**
 * Stores every number: in unsorted lists of {@link Ordinals} while the memory budget lasts, and
 * then in sorted multisets, which store equal numbers once and can spill.
 */
public final class ExactQuantiles implements Quantiles {
  /** A saved number with a higher count is stored once, in the multiset. */
  private static final int MAX_LISTED_REPEATS = 16;

  private final LongLists lists;
  private final SpillingMultisets multisets;
  private final Buffer key = new Buffer();
  private final Buffer text = new Buffer();
  private final Decimal scratchNumber = new Decimal();
  private final Decimal unpacked = new Decimal();

  /** Creates states whose lists are charged to {@code budgetBytes}. */
  public ExactQuantiles(Context context, AtomicLong budgetBytes) {
    this.lists = new LongLists(budgetBytes);
    this.multisets = new SpillingMultisets(context.memory(), context.temporaryFolder());
  }

  @Override
  public void reset(int state) {
    lists.reset(state);
    multisets.reset(state);
  }

  @Override
  public void add(int state, Decimal number) {
    long ordinal = Ordinals.of(number);
    if (ordinal == Ordinals.NONE || !lists.add(state, ordinal)) {
      moveToMultiset(state);
      addToMultiset(state, number, 1);
    }
  }

  @Override
  public void addAll(int state, long[] packed, int from, int to) {
    for (int index = from; index < to; index++) {
      add(state, unpacked.unpack(packed[index]));
    }
  }

  /** Moves a state's numbers from its list into its multiset. */
  private void moveToMultiset(int state) {
    if (lists.size(state) > 0) {
      lists.drain(
          state,
          (ordinal, count) ->
              addToMultiset(state, Ordinals.toNumber(ordinal, scratchNumber), count));
    }
  }

  private void addToMultiset(int state, Decimal number, long count) {
    multisets.add(state, SortKeys.encodeNumber(number, text, key), count);
  }

  @Override
  public void forEachItem(int state, ObjLongConsumer<Bytes> items) {
    moveToMultiset(state);
    for (MultisetCursor numbers = multisets.read(state); numbers.next(); ) {
      items.accept(SortKeys.decodeNumber(numbers.getString(), text), numbers.getCount());
    }
  }

  @Override
  public void addItem(int state, Bytes item, long count) {
    Decimal number = SavedStates.parseNumber(item, unpacked);
    if (count > MAX_LISTED_REPEATS) {
      addToMultiset(state, number, count);
      return;
    }
    for (long i = 0; i < count; i++) {
      add(state, number);
    }
  }

  @Override
  public void merge(int state, Quantiles other, int otherState) {
    ExactQuantiles source = (ExactQuantiles) other;
    if (!lists.addAll(state, source.lists, otherState)) {
      source.moveToMultiset(otherState);
    }
    multisets.addAll(state, source.multisets, otherState);
  }

  @Override
  public List<BigDecimal> selectRanks(int state, List<Long> ranks) {
    return multisets.isEmpty(state)
        ? selectFromList(state, ranks)
        : selectFromMultiset(state, ranks);
  }

  private List<BigDecimal> selectFromList(int state, List<Long> ranks) {
    List<BigDecimal> found = new ArrayList<>();
    int previousRank = 0;
    for (long rank : ranks) {
      if (rank >= lists.size(state)) {
        throw SavedStates.newIncompleteException();
      }
      found.add(
          Ordinals.toNumber(lists.select(state, previousRank, (int) rank), scratchNumber)
              .toBigDecimal());
      previousRank = (int) rank;
    }
    return found;
  }

  private List<BigDecimal> selectFromMultiset(int state, List<Long> ranks) {
    moveToMultiset(state);
    List<BigDecimal> found = new ArrayList<>();
    MultisetCursor numbers = multisets.read(state);
    long cumulativeCount = 0;
    for (long rank : ranks) {
      while (cumulativeCount <= rank) {
        if (!numbers.next()) {
          throw SavedStates.newIncompleteException();
        }
        cumulativeCount += numbers.getCount();
      }
      found.add(
          SavedStates.parseNumber(SortKeys.decodeNumber(numbers.getString(), text), scratchNumber)
              .toBigDecimal());
    }
    return found;
  }

  @Override
  public long getMemoryBytes() {
    return lists.getMemoryBytes() + multisets.size();
  }
}
