package sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;
import static sluice.exec.aggregate.Accumulator.UNPACKED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.Emitter;
import sluice.bytes.Bytes;
import sluice.bytes.Slice;
import sluice.exec.memory.MemoryPool;
import sluice.format.pair.IntegerFormatter;
import sluice.format.pair.KeyValueSplitter;
import sluice.format.pair.PartialState;
import sluice.format.pair.SplittingEmitter;
import sluice.types.vector.BatchSink;
import sluice.types.vector.PairBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;

/**
 * Aggregates each emitted pair into the state of its key. The first {@link #MAX_UNSHARDED_KEYS}
 * keys are in one shard, which fits in the CPU cache; later pairs go to {@link ShardQueues}.
 */
public final class CombiningTable extends Emitter implements BatchSink {
  /** Receives the pairs that a table does not aggregate once it has reached its key limit. */
  public interface Overflow {
    /** Returns whether adding a pair with {@code value} costs less than a key lookup. */
    boolean isCheap(Bytes value);

    void add(Bytes key, Bytes value);
  }

  private static final int MAX_UNSHARDED_KEYS = 1 << 15;
  private static final int MIN_KEY_LIMIT = 512;
  private static final int MAX_UNSHARDED_BYTES = 32 << 20;

  /** User-defined states can have any size, so memory is checked after this much growth. */
  private static final int BYTES_BETWEEN_CHECKS = 256 << 10;

  private final Aggregation aggregation;
  private final int keyColumns;
  private final MemoryPool.Reservation memory;
  final SharedShards sharedShards;
  private final KeyValueSplitter splitter;
  private final IntegerFormatter integers = new IntegerFormatter();

  /** The shard for all keys until it is full. Its keys may recur in the other shards. */
  private Shard initialShard;

  /** The shards for the text values of later keys. They are never shared. Empty until needed. */
  private Shard[] textShards = {};

  /** The queues to the shared shards, one for each entry width. */
  private final List<ShardQueues> queues = new ArrayList<>();

  /** An empty accumulator that packs values; null for a user-defined reducer. */
  private final @Nullable Accumulator encoder;

  private long uncheckedBytes;
  private boolean hasTextValues;
  private @Nullable StateVisitor spillTarget;
  private boolean spillsInOrder;

  /** The pairs that were emitted one at a time and have not been aggregated yet. */
  private final PackedPairs pending = new PackedPairs(1);

  /** The pairs of the current batch. */
  private @Nullable PackedPairs batch;

  private long pairCount;
  private @Nullable KeySample keySample;
  private @Nullable Overflow overflow;

  /** Receives all pairs but a sample while {@link #isBypassed}. */
  private @Nullable Overflow bypass;

  private boolean isBypassed;
  private final RowSelection sampleRows = new RowSelection();

  /** Whether the key limit also applies to the pairs whose values can be packed. */
  private boolean packedPairsOverflow;

  /** The maximum key count of a table that has an {@link #overflow}. */
  private int keyLimit = MAX_UNSHARDED_KEYS - RowSelection.MAX_ROWS - 1;

  /** Creates a table, which may be one of several that use {@code sharedShards}. */
  public CombiningTable(
      Aggregation aggregation,
      int keyColumns,
      MemoryPool.Reservation memory,
      SharedShards sharedShards) {
    this.sharedShards = sharedShards;
    this.memory = memory;
    this.aggregation = aggregation;
    this.keyColumns = keyColumns;
    this.splitter = new KeyValueSplitter(keyColumns);
    this.initialShard = newInitialShard(aggregation);
    this.encoder =
        initialShard.states instanceof Accumulator ? (Accumulator) aggregation.newStates() : null;
  }

  /** Creates a sparse shard: a collision costs a mispredicted branch, and the shard is small. */
  private static Shard newInitialShard(Aggregation aggregation) {
    return new Shard(new GroupTable(/* slotsPerKey= */ 4), aggregation.newStates());
  }

  @Override
  public void emit(Bytes key, Bytes value) {
    sampleKey(key);
    if (isBypassed && !SharedShards.isSampled(key)) {
      pairCount++;
      requireNonNull(bypass).add(key, value);
      return;
    }
    if (!packedPairsOverflow && tryAddPacked(key, value)) {
      return;
    }
    if (overflow != null
        && initialShard.keys.size() >= keyLimit
        && (overflow.isCheap(value) || initialShard.keys.find(key) < 0)) {
      pairCount++;
      overflow.add(key, value);
    } else if (!packedPairsOverflow || !tryAddPacked(key, value)) {
      addUnpacked(key, value);
    }
  }

  private boolean tryAddPacked(Bytes key, Bytes value) {
    long packed = encoder == null || PartialState.isState(value) ? UNPACKED : encoder.pack(value);
    if (packed != UNPACKED) {
      addPacked(key, packed);
    }
    return packed != UNPACKED;
  }

  @Override
  public void emit(Bytes key, long value) {
    long packed =
        encoder == null || packedPairsOverflow || isBypassed ? UNPACKED : encoder.pack(value);
    if (packed != UNPACKED) {
      sampleKey(key);
      addPacked(key, packed);
    } else {
      emit(key, integers.format(value));
    }
  }

  @Override
  public void emitBatch(PairBatch input) {
    RowSelection rows = input.selection;
    boolean mayOverflow = packedPairsOverflow && initialShard.keys.size() + rows.count > keyLimit;
    long[][] values = encoder == null || mayOverflow ? null : encoder.encode(input);
    if (encoder == null || values == null) {
      input.emitRows(rows, this);
      return;
    }
    if (batch == null || batch.stride != Accumulator.KEY_WORDS + values.length) {
      batch = new PackedPairs(values.length);
    }
    TextVector keys = input.keys.toText(rows);
    batch.fill(keys, values, isBypassed ? selectSample(keys, rows) : rows);
    addAll(batch);
    encoder.countMissing(batch.missingCount);
    if (isBypassed) {
      sampleRows.removeAll(batch.irregularRows);
      batch.irregularRows.copyFrom(rows).removeAll(sampleRows);
    }
    if (keySample != null) {
      // The irregular rows are sampled as they are emitted.
      sampleRows.copyFrom(rows).removeAll(batch.irregularRows);
      keySample.addAll(keys, sampleRows);
    }
    if (batch.irregularRows.count > 0) {
      input.emitRows(batch.irregularRows, this);
    }
  }

  /** Counts each of {@code keys} once. The states must be a {@link CountAccumulator}. */
  public void countKeys(TextVector keys, RowSelection rows) {
    batch = batch == null ? new PackedPairs(0) : batch;
    batch.fill(keys, new long[0][], rows);
    addAll(batch);
  }

  private void sampleKey(Bytes key) {
    if (keySample != null) {
      keySample.add(key);
    }
  }

  /** Starts to sample the keys of the emitted pairs, and returns the sample. */
  public KeySample startKeySample() {
    keySample = new KeySample();
    return keySample;
  }

  private RowSelection selectSample(TextVector keys, RowSelection rows) {
    Slice key = new Slice();
    sampleRows.selectAll(0);
    for (int i = 0; i < rows.count; i++) {
      if (SharedShards.isSampled(keys.getCell(rows.rows[i], key))) {
        sampleRows.rows[sampleRows.count++] = rows.rows[i];
      }
    }
    return sampleRows;
  }

  @Override
  public void emitLine(Bytes line) {
    if (!line.isEmpty()) {
      splitter.split(line.array(), line.from(), line.to());
      emit(splitter.getKey(), splitter.getValue());
    }
  }

  /** Sets the visitor that receives the keys and states whenever the table is full. */
  public void spillTo(StateVisitor target, boolean inKeyOrder) {
    spillTarget = target;
    spillsInOrder = inKeyOrder;
  }

  /**
   * If the states are objects, limits the table to {@link #keyLimit} keys. The pairs of all other
   * keys go to {@code target}. So do pairs of any states while keys do not repeat.
   */
  public void overflowTo(Overflow target) {
    bypass = target;
    overflow =
        (encoder != null ? encoder.hasObjectStates() : aggregation.hasObjectStates())
            ? target
            : null;
    packedPairsOverflow = overflow != null && (encoder == null || encoder.hasPackedObjectStates());
  }

  /** Spills if the table is full or has many accumulator objects. Runs between batches. */
  public void spillIfFull() {
    isBypassed = bypass != null && sharedShards.hasUniqueKeys();
    boolean hasManyObjects =
        overflow == null
            && encoder != null
            && (hasTextValues ? encoder.hasObjectStates() : encoder.hasPackedObjectStates())
            && initialShard.keys.size() >= MAX_UNSHARDED_KEYS / 2;
    if (spillTarget != null && (isFull() || hasManyObjects)) {
      spill();
    }
  }

  private void addPacked(Bytes key, long packed) {
    if (pending.append(key, packed)) {
      addAll(pending);
    }
  }

  /** Aggregates or queues the entries of {@code packed}, and empties it. */
  private void addAll(PackedPairs packed) {
    pairCount += packed.size();
    if (initialShard.keys.size() < MAX_UNSHARDED_KEYS) {
      initialShard.addAll(packed.entries, 0, packed.end, packed.stride, packed.keyBytes);
    } else {
      getQueues(packed.stride).addAll(packed);
    }
    packed.clear();
  }

  private ShardQueues getQueues(int stride) {
    for (ShardQueues existing : queues) {
      if (existing.stride == stride) {
        return existing;
      }
    }
    queues.add(new ShardQueues(aggregation, sharedShards, stride, memory.getExpectedBytes() / 4));
    return queues.get(queues.size() - 1);
  }

  /** Aggregates a pair immediately, so that a bad value is reported at its line and adds no key. */
  private void addUnpacked(Bytes key, Bytes value) {
    pairCount++;
    hasTextValues = true;
    long hash = GroupTable.hash(key);
    Shard shard = selectShard(hash);
    long previousBytes = encoder == null ? shard.states.memory() : 0;
    int state = shard.keys.find(key, hash);
    if (state >= 0) {
      aggregation.add(shard.states, state, key, value);
    } else {
      shard.states.reset(shard.keys.size());
      if (aggregation.add(shard.states, shard.keys.size(), key, value)) {
        shard.keys.add(key, hash);
      }
    }
    if (encoder == null
        && (uncheckedBytes += shard.states.memory() - previousBytes) > BYTES_BETWEEN_CHECKS) {
      uncheckedBytes = 0;
      spillIfFull();
    }
  }

  private Shard selectShard(long hash) {
    return initialShard.keys.size() < MAX_UNSHARDED_KEYS
        ? initialShard
        : getTextShards()[SharedShards.indexOf(hash)];
  }

  private Shard[] getTextShards() {
    if (textShards.length == 0) {
      textShards = new Shard[SharedShards.COUNT];
      Arrays.setAll(textShards, index -> new Shard(new GroupTable(), aggregation.newStates()));
    }
    return textShards;
  }

  /** Returns the emitter for a mapper whose keys have {@code columns} columns. */
  public Emitter withKeyColumns(int columns) {
    return columns == keyColumns ? this : SplittingEmitter.withKeyColumns(this, keyColumns);
  }

  /** Returns whether the pool requires a spill. It measures every shard, so call it sparingly. */
  public boolean isFull() {
    long bytes =
        initialShard.getMemoryBytes() + (queues.isEmpty() ? 0 : sharedShards.getBytesPerTable());
    for (ShardQueues queue : queues) {
      bytes += queue.getMemoryBytes();
    }
    for (Shard shard : textShards) {
      bytes += shard.getMemoryBytes();
    }
    return !memory.tryResize(bytes);
  }

  /** Returns the number of pairs emitted to the table since its creation. */
  public long getPairCount() {
    return pairCount + pending.size();
  }

  /** Merges all states of {@code other} into this table, and releases its memory. */
  public void mergeTable(CombiningTable other) {
    ShardDrain shards = new ShardDrain(List.of(other));
    for (int index = 0; index < shards.getShardCount(); index++) {
      shards.visitShard(
          index,
          (key, states, state) -> {
            long hash = GroupTable.hash(key);
            selectShard(hash).merge(key, hash, states, state);
          });
    }
    other.memory.close();
  }

  public void spill() {
    drain();
    memory.releaseAfterSpill();
  }

  /** Spills the remaining states, and releases the table's memory. */
  public void finish() {
    drain();
    memory.close();
  }

  private void drain() {
    ShardDrain shards = new ShardDrain(List.of(this));
    List<SortedShard> sorted = new ArrayList<>();
    for (int index = 0; index < shards.getShardCount(); index++) {
      if (spillsInOrder) {
        sorted.add(new SortedShard(shards.takeShard(index), aggregation.newStates()));
      } else {
        shards.visitShard(index, requireNonNull(spillTarget));
      }
    }
    SortedShard.visitInOrder(sorted, requireNonNull(spillTarget));
  }

  /** Aggregates all queued pairs. This slow part of draining can run on the table's thread. */
  public void flushPending() {
    if (pending.end > 0) {
      addAll(pending);
    }
    for (ShardQueues queue : queues) {
      queue.flush();
    }
    // Threads finish one shard each, so large states are sharded even if they are few.
    if (isSharded() || (encoder != null && initialShard.getMemoryBytes() > MAX_UNSHARDED_BYTES)) {

      partitionInitialShard();
    }
  }

  /** Returns whether the table, which must be flushed, has more than one shard. */
  boolean isSharded() {
    return textShards.length > 0 || !queues.isEmpty();
  }

  /** Empties a flushed table into shards with disjoint keys: many if {@code sharded}, else one. */
  Shard[] takeShards(boolean sharded) {
    // Halved at each spill, as saving a state for each pair costs more than sorting the pairs.
    keyLimit = Math.max(MIN_KEY_LIMIT, Math.min(keyLimit, initialShard.keys.size() / 2));
    Shard[] shards = sharded ? partitionInitialShard() : new Shard[] {initialShard};
    initialShard = newInitialShard(aggregation);
    textShards = new Shard[0];
    queues.clear();
    return shards;
  }

  private Shard[] partitionInitialShard() {
    Shard[] target = getTextShards();
    Slice key = new Slice();
    for (int state = 0; state < initialShard.keys.size(); state++) {
      long hash = GroupTable.hash(initialShard.keys.get(state, key));
      target[SharedShards.indexOf(hash)].merge(key, hash, initialShard.states, state);
    }
    initialShard = newInitialShard(aggregation);
    return target;
  }
}
