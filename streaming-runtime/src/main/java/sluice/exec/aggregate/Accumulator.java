package sluice.exec.aggregate;

import org.jspecify.annotations.Nullable;
import sluice.States;
import sluice.bytes.Bytes;
import sluice.types.vector.PairBatch;
import sluice.types.vector.Vector;

/** The states of a stock reducer, which a combining table can update in batches. */
public abstract class Accumulator extends States {
  /** What {@link #pack} returns for a value that must go to {@link #add}. */
  public static final long UNPACKED = Vector.IRREGULAR;

  /** The words of an entry before its value. In {@link #addBatch}, the first is the state's id. */
  public static final int KEY_WORDS = 2;

  /**
   * Returns a value as a long for {@link #addBatch}, or {@link #UNPACKED} if it does not fit in one
   * or may be bad. A table can queue packed values, and add them in an order that suits the cache.
   */
  public long pack(Bytes value) {
    return UNPACKED;
  }

  /** Packs an integer without formatting it as text. */
  public long pack(long value) {
    return UNPACKED;
  }

  /**
   * Returns the selected values of {@code pairs} as columns of words, indexed by row; or null if
   * they must be added one at a time. A row with an {@link Vector#IRREGULAR} word goes to {@link
   * #add}.
   */
  public long @Nullable [][] encode(PairBatch pairs) {
    return null;
  }

  /**
   * Adds the values of {@code entries[from, to)}, which any instance of this class has packed or
   * encoded, and which therefore cannot be bad. An entry has {@code stride} words: {@link
   * #KEY_WORDS}, and then one for each column, which may be {@link Vector#MISSING}.
   */
  public void addBatch(long[] entries, int from, int to, int stride) {
    throw new UnsupportedOperationException("a class that packs values must add them too");
  }

  /** Counts missing cells that {@link #encode} has returned, as {@link #addBatch} skips them. */
  public void countMissing(int cellCount) {}

  /**
   * Lets these empty states omit what their own results do not need. Their saved form is then only
   * for a reducer with the same options.
   */
  public void omitUnusedParts() {}

  /** Loads the states into the CPU cache, if that is fast, and returns a checksum of the reads. */
  public long prefetch() {
    return 0;
  }

  /**
   * Returns whether each state consists of objects rather than array elements. With millions of
   * objects, garbage collection costs more than sorting the pairs.
   */
  public boolean hasObjectStates() {
    return false;
  }

  /** As {@link #hasObjectStates}, for states that receive only packed values. */
  public boolean hasPackedObjectStates() {
    return hasObjectStates();
  }
}
