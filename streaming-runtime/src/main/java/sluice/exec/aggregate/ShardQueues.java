package sluice.exec.aggregate;

import java.util.Arrays;
import sluice.bytes.Buffer;

/**
 * Queues entries of one width for the shards of a table whose keys do not fit in the cache. A shard
 * is then loaded into the cache once for thousands of entries.
 */
final class ShardQueues {
  private static final int MIN_QUEUE_WORDS = 768;
  private static final int MAX_QUEUE_ENTRIES = 1 << 13;
  private static final int MIN_KEY_BYTES = 4 << 10;
  private static final int MAX_KEY_BYTES = 256 << 10;

  /** The number of words in an entry, as in {@link PackedPairs}. */
  final int stride;

  private final SharedShards shards;
  private final Aggregation aggregation;
  private final int maxCapacity;
  private final int maxKeyBytes;

  /** All queues in one array. Queue s spans from {@code s * queueWords} to {@code ends[s]}. */
  private long[] queues = {};

  private final int[] ends = new int[SharedShards.COUNT];
  private int queueWords;

  /** For each queue, the bytes of its long keys. */
  private final Buffer[] longKeys = new Buffer[SharedShards.COUNT];

  /** The key count of the shard that was flushed last. Keys spread evenly, so all are similar. */
  private int shardKeyCount;

  /** Creates queues for entries of {@code stride} words, within about {@code memoryLimit} bytes. */
  ShardQueues(Aggregation aggregation, SharedShards shards, int stride, long memoryLimit) {
    this.aggregation = aggregation;
    this.shards = shards;
    this.stride = stride;
    long queueBytes = memoryLimit / SharedShards.COUNT;
    int minCapacity = MIN_QUEUE_WORDS / stride + 1;
    maxCapacity =
        (int) Math.max(minCapacity, Math.min(queueBytes / Long.BYTES / stride, MAX_QUEUE_ENTRIES));
    maxKeyBytes = (int) Math.max(MIN_KEY_BYTES, Math.min(queueBytes / 4, MAX_KEY_BYTES));
    Arrays.setAll(longKeys, shard -> new Buffer(0));
    resize(minCapacity);
  }

  void addAll(PackedPairs pairs) {
    long[] entries = pairs.entries;
    long[] queues = this.queues;
    int[] ends = this.ends;
    int stride = this.stride;
    int queueWords = this.queueWords;
    for (int index = 0, to = pairs.end; index < to; index += stride) {
      long first = entries[index];
      long second = entries[index + 1];
      int shard = SharedShards.indexOf(second < 0 ? first : KeyHashes.hashShortKey(first, second));
      if (second < 0) {
        second = copyLongKey(shard, pairs.keyBytes, second);
      }
      int end = ends[shard];
      queues[end] = first;
      queues[end + 1] = second;
      if (stride > 2) {
        queues[end + 2] = entries[index + 2];
      }
      for (int offset = 3; offset < stride; offset++) {
        queues[end + offset] = entries[index + offset];
      }
      ends[shard] = end + stride;
      if (end + stride == (shard + 1) * queueWords) {
        flush(shard);
      }
    }
    // A capacity of twice shardKeyCount or more amortizes loading the shard into the cache.
    int capacity = Math.min(2 * shardKeyCount, maxCapacity);
    if (capacity * stride > queueWords) {
      flush();
      resize(Math.min(2 * capacity, maxCapacity));
    }
  }

  /** Copies a long key to a queue's bytes, and returns the second word of its head there. */
  private long copyLongKey(int shard, byte[] source, long head) {
    if (longKeys[shard].length() > maxKeyBytes) {
      flush(shard);
    }
    int from = GroupTable.getLongKeyOffset(head);
    int length = GroupTable.getLongKeyLength(head);
    return GroupTable.toLongHead(
        longKeys[shard].append(source, from, from + length).length() - length, length);
  }

  /** Aggregates every queued entry. */
  void flush() {
    for (int shard = 0; shard < SharedShards.COUNT; shard++) {
      flush(shard);
    }
  }

  private void flush(int index) {
    int start = index * queueWords;
    if (ends[index] > start) {
      Buffer keys = longKeys[index];
      shardKeyCount =
          shards.update(
              index,
              aggregation,
              (ends[index] - start) / stride,
              (long) Long.BYTES * (ends[index] - start) + keys.length(),
              shard -> shard.addAll(queues, start, ends[index], stride, keys.array()));
      ends[index] = start;
      longKeys[index] = keys.length() > 2 * maxKeyBytes ? new Buffer(0) : keys.clear();
    }
  }

  private void resize(int capacity) {
    // An odd capacity keeps the ends of the queues from mapping to the same cache sets.
    queueWords = (capacity | 1) * stride;
    queues = new long[SharedShards.COUNT * queueWords];
    Arrays.setAll(ends, shard -> shard * queueWords);
  }

  /** Returns the approximate size of the queues in bytes. */
  long getMemoryBytes() {
    long bytes = (long) Long.BYTES * queues.length;
    for (Buffer keys : longKeys) {
      bytes += keys.array().length;
    }
    return bytes;
  }
}
