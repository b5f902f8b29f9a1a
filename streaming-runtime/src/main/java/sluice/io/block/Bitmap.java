package sluice.io.block;

import sluice.bytes.Bytes;
import sluice.bytes.Scan;

/**
 * One bit per byte of a block, set where the byte matches a class, such as line ends.
 *
 * <p>One tight loop fills it, and finding the next match then takes a single load. That is several
 * times cheaper than searching each short line separately.
 */
public final class Bitmap {
  /** The number of bytes that {@link #getWindow} covers. */
  public static final int WINDOW = 56;

  /** The mask of all the bits of a window. */
  public static final long WINDOW_BITS = (1L << WINDOW) - 1;

  private byte[] bits = {};

  /**
   * Sizes the bitmap for the array of {@code block} up to the block's end, and returns the number
   * of words that the caller must pass to {@link #setWord}.
   */
  public int ensureCapacity(Bytes block) {
    int wordCount = (block.to() + Long.BYTES - 1) / Long.BYTES;
    if (bits.length < wordCount + 2 * Long.BYTES) {
      bits = new byte[wordCount + wordCount / 8 + 2 * Long.BYTES];
    }
    return wordCount;
  }

  /** Sets the eight bits of the array's word at index {@code word} from its exact {@code marks}. */
  public void setWord(int word, long marks) {
    bits[word] = (byte) Scan.gatherMarks(marks);
  }

  /** Clears the bit of the byte at {@code index}. */
  public void clear(int index) {
    bits[index >>> 3] &= (byte) ~(1 << (index & 7));
  }

  /** Returns the bits of up to a window of the bytes in {@code [from, to)}, lowest first. */
  public long getWindow(int from, int to) {
    return getWindow(from) & ((1L << Math.min(to - from, WINDOW)) - 1);
  }

  /** Returns the index of the first set bit in {@code [from, to)}, or one not below {@code to}. */
  public int nextSetBit(int from, int to) {
    int index = from;
    long window = getWindow(index);
    while (window == 0 && index + WINDOW < to) {
      index += WINDOW;
      window = getWindow(index);
    }
    return index + Long.numberOfTrailingZeros(window);
  }

  /**
   * Returns the index of set bit number {@code n}, from 1, in {@code [from, to)}; or {@code to}.
   */
  public int findNthSetBit(int n, int from, int to) {
    int remaining = n;
    for (int index = from; index < to; index += WINDOW) {
      long window = getWindow(index);
      int count = Long.bitCount(window);
      if (count >= remaining) {
        while (--remaining > 0) {
          window &= window - 1;
        }
        return Math.min(index + Long.numberOfTrailingZeros(window), to);
      }
      remaining -= count;
    }
    return to;
  }

  /**
   * Treats the set bits as separators, and writes the start and the end of field {@code number},
   * from 1, of the lines {@code rows[0, count)} to {@code bounds}. In a line that has fewer fields,
   * the start exceeds the line's end.
   */
  public void locateFields(int number, LineRun lines, int[] rows, int count, int[] bounds) {
    int[] starts = lines.starts;
    int[] ends = lines.ends;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int start = starts[row];
      int to = ends[row];
      if (number > 2) {
        start = findNthSetBit(number - 1, start, to) + 1;
      } else if (number == 2) {
        start = Math.min(nextSetBit(start, to), to) + 1;
      }
      bounds[2 * row] = start;
      bounds[2 * row + 1] = Math.min(nextSetBit(start, to), to);
    }
  }

  /**
   * Writes {@code base} plus the position of each set bit of {@code mask} to {@code out} from
   * {@code start} on, and returns the end index. It writes several at a time, past the end if
   * necessary, because an exact loop would be mispredicted.
   */
  public static int writeIndexes(long mask, int base, int[] out, int start) {
    long remainingMask =
        writeFourIndexes(writeFourIndexes(mask, base, out, start), base, out, start + 4);
    if (remainingMask != 0) {
      remainingMask = writeFourIndexes(remainingMask, base, out, start + 8);
      for (int index = start + 12; remainingMask != 0; index += 4) {
        remainingMask = writeFourIndexes(remainingMask, base, out, index);
      }
    }
    return start + Long.bitCount(mask);
  }

  private static long writeFourIndexes(long mask, int base, int[] out, int index) {
    long remainingMask = writeLowestIndex(mask, base, out, index);
    remainingMask = writeLowestIndex(remainingMask, base, out, index + 1);
    remainingMask = writeLowestIndex(remainingMask, base, out, index + 2);
    return writeLowestIndex(remainingMask, base, out, index + 3);
  }

  private static long writeLowestIndex(long mask, int base, int[] out, int index) {
    out[index] = base + Long.numberOfTrailingZeros(mask);
    return mask & (mask - 1);
  }

  private long getWindow(int from) {
    return (Scan.getWordUnchecked(bits, from >>> 3) >>> (from & 7)) & WINDOW_BITS;
  }
}
