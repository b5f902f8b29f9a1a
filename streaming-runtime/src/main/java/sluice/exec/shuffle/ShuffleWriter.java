package sluice.exec.shuffle;

import org.jspecify.annotations.Nullable;
import sluice.States;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.exec.aggregate.CombiningTable;
import sluice.exec.aggregate.CountAccumulator;
import sluice.format.pair.SplittingEmitter;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;

/**
 * Writes a thread's map output to its {@link Sorter}. While pairs repeat, as in a word count, it
 * counts them in a table first, so that each is sorted once and stored with its count.
 */
public final class ShuffleWriter extends SplittingEmitter {
  /** Longer pairs seldom repeat. The limit also lets a key's length fit in one byte. */
  private static final int MAX_COUNTED_BYTES = 126;

  private static final int NO_VALUE = MAX_COUNTED_BYTES + 1;
  private static final int PAIRS_BETWEEN_CHECKS = 1 << 13;

  /** The sorter, to which pairs that are known not to repeat can be added directly. */
  public final Sorter sorter;

  /** Counts pairs, keyed by key, value, and then the key's length or {@link #NO_VALUE}. */
  private final CombiningTable table;

  /** The pairs that are not yet in {@link #table}, in the form of its keys. */
  private final TextVector pendingPairs =
      new TextVector().wrap(new Buffer(RowSelection.MAX_ROWS * (MAX_COUNTED_BYTES + 1)).array());

  private final RowSelection pendingRows = new RowSelection();
  private int pendingCount;
  private int pendingEnd;
  private final Slice storedKey = new Slice();
  private final Slice storedValue = new Slice();
  private boolean counting = true;
  private boolean sampled;

  /** The number of pairs, and of distinct pairs, since the table's last spill. */
  private long pairCount;

  private long distinctPairs;

  /** Creates a writer whose empty {@code table} has {@link CountAccumulator} as its states. */
  public ShuffleWriter(Sorter sorter, CombiningTable table, int keyFields, String separator) {
    super(keyFields, separator);
    this.sorter = sorter;
    this.table = table;
    table.spillTo(this::sortCountedPair, /* inKeyOrder= */ false);
  }

  @Override
  public void acceptPair(Bytes key, @Nullable Bytes value) {
    if (!counting || key.length() + (value == null ? 0 : value.length()) > MAX_COUNTED_BYTES) {
      sorter.add(key, value, 1);
      return;
    }
    byte[] target = pendingPairs.getData();
    int end = Scan.copy(key.array(), key.from(), key.to(), target, pendingEnd);
    if (value != null) {
      end = Scan.copy(value.array(), value.from(), value.to(), target, end);
    }
    target[end++] = (byte) (value == null ? NO_VALUE : key.length());
    pendingPairs.bounds[2 * pendingCount] = pendingEnd;
    pendingPairs.bounds[2 * pendingCount + 1] = end;
    pendingEnd = end;
    if (++pendingCount == RowSelection.MAX_ROWS) {
      countPendingPairs();
      if (pairCount % PAIRS_BETWEEN_CHECKS == 0 && (!sampled || table.isFull())) {
        updateCountingMode();
      }
    }
  }

  private void countPendingPairs() {
    table.countKeys(pendingPairs, pendingRows.selectAll(pendingCount));
    pairCount += pendingCount;
    pendingCount = 0;
    pendingEnd = 0;
  }

  /** Stops counting if too few pairs repeat. The first sample has a lower threshold. */
  private void updateCountingMode() {
    table.spill();
    counting =
        sampled ? pairCount >= 2 * distinctPairs : pairCount >= distinctPairs + distinctPairs / 8;
    sampled = true;
    pairCount = 0;
    distinctPairs = 0;
  }

  private void sortCountedPair(Bytes stored, States counts, int state) {
    byte[] array = stored.array();
    int end = stored.to() - 1;
    boolean hasValue = array[end] != NO_VALUE;
    int keyEnd = hasValue ? stored.from() + array[end] : end;
    sorter.add(
        storedKey.set(array, stored.from(), keyEnd),
        hasValue ? storedValue.set(array, keyEnd, end) : null,
        ((CountAccumulator) counts).getCount(state));
    distinctPairs++;
  }

  /** Returns whether pairs repeat often enough to be counted. */
  public boolean isCounting() {
    return counting;
  }

  /** Passes all buffered pairs to the shuffle, and returns the total number of pairs. */
  public long finish() {
    countPendingPairs();
    table.finish();
    sorter.finish();
    return sorter.getRecordCount();
  }
}
