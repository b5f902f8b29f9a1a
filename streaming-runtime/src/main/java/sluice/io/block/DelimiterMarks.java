package sluice.io.block;

import java.util.Arrays;
import sluice.bytes.Scan;

/**
 * The positions of the quotes, separators and line ends in a text, as bitmaps.
 *
 * <p>Each chunk of 64 bytes is transposed into eight bit planes, where plane <i>n</i> has bit
 * <i>n</i> of every byte. One Boolean operation then tests all 64 bytes, which takes half the
 * instructions of comparing eight bytes at a time with each delimiter.
 */
public final class DelimiterMarks {
  /** The number of bytes that one word of a bitmap covers. */
  public static final int CHUNK_BYTES = Long.SIZE;

  private static final long LOW_NIBBLES = 0x0F0F0F0F0F0F0F0FL;
  private static final long LOW_PAIRS = 0x3333333333333333L;
  private static final long EVEN_BITS = 0x5555555555555555L;

  /**
   * Two words for each chunk: its quotes, and then its separators. A line end is set in both. The
   * caller may overwrite them.
   */
  public long[] words = {};

  /**
   * Whether the text has a backslash, a byte that may start a byte order mark, or a control
   * character below 16 that is neither the separator nor a line end.
   */
  public boolean hasSpecialBytes;

  /** Marks {@code text[from, to)}. The first chunk starts at {@code from}. */
  public void mark(byte[] text, int from, int to, int separator) {
    int fullChunkCount = (to - from) / CHUNK_BYTES;
    if (words.length < 2 * fullChunkCount + 2) {
      words = new long[2 * fullChunkCount + 2 + fullChunkCount / 4];
    }
    int remainderLength = (to - from) % CHUNK_BYTES;
    byte[] lastChunk = new byte[CHUNK_BYTES];
    Arrays.fill(lastChunk, (byte) (separator == 'x' ? 'y' : 'x'));
    System.arraycopy(text, to - remainderLength, lastChunk, 0, remainderLength);
    long specials =
        markChunks(text, from, separator, 0, fullChunkCount)
            | markChunks(lastChunk, 0, separator, fullChunkCount, fullChunkCount + 1);
    hasSpecialBytes = specials != 0;
  }

  /**
   * Sets the words of the chunks {@code [start, end)} from the bytes at {@code offset} and after.
   * Returns 0 if those have no special byte.
   */
  private long markChunks(byte[] text, int offset, int separator, int start, int end) {
    long[] out = words;
    long specials = 0;
    for (int chunk = start, base = offset; chunk < end; chunk++, base += CHUNK_BYTES) {
      long word0 = Scan.getWordUnchecked(text, base);
      long word1 = Scan.getWordUnchecked(text, base + 8);
      long word2 = Scan.getWordUnchecked(text, base + 16);
      long word3 = Scan.getWordUnchecked(text, base + 24);
      long word4 = Scan.getWordUnchecked(text, base + 32);
      long word5 = Scan.getWordUnchecked(text, base + 40);
      long word6 = Scan.getWordUnchecked(text, base + 48);
      long word7 = Scan.getWordUnchecked(text, base + 56);

      long low0 = mergeLowHalves(word0, word4, LOW_NIBBLES, 4);
      long low1 = mergeLowHalves(word1, word5, LOW_NIBBLES, 4);
      long low2 = mergeLowHalves(word2, word6, LOW_NIBBLES, 4);
      long low3 = mergeLowHalves(word3, word7, LOW_NIBBLES, 4);
      long high0 = mergeHighHalves(word0, word4, LOW_NIBBLES, 4);
      long high1 = mergeHighHalves(word1, word5, LOW_NIBBLES, 4);
      long high2 = mergeHighHalves(word2, word6, LOW_NIBBLES, 4);
      long high3 = mergeHighHalves(word3, word7, LOW_NIBBLES, 4);

      long even01 = mergeLowHalves(low0, low2, LOW_PAIRS, 2);
      long odd01 = mergeLowHalves(low1, low3, LOW_PAIRS, 2);
      long even23 = mergeHighHalves(low0, low2, LOW_PAIRS, 2);
      long odd23 = mergeHighHalves(low1, low3, LOW_PAIRS, 2);
      long even45 = mergeLowHalves(high0, high2, LOW_PAIRS, 2);
      long odd45 = mergeLowHalves(high1, high3, LOW_PAIRS, 2);
      long even67 = mergeHighHalves(high0, high2, LOW_PAIRS, 2);
      long odd67 = mergeHighHalves(high1, high3, LOW_PAIRS, 2);

      long bit0 = mergeLowHalves(even01, odd01, EVEN_BITS, 1);
      long bit1 = mergeHighHalves(even01, odd01, EVEN_BITS, 1);
      long bit2 = mergeLowHalves(even23, odd23, EVEN_BITS, 1);
      long bit3 = mergeHighHalves(even23, odd23, EVEN_BITS, 1);
      long bit4 = mergeLowHalves(even45, odd45, EVEN_BITS, 1);
      long bit5 = mergeHighHalves(even45, odd45, EVEN_BITS, 1);
      long bit6 = mergeLowHalves(even67, odd67, EVEN_BITS, 1);
      long bit7 = mergeHighHalves(even67, odd67, EVEN_BITS, 1);

      // LF is 0000 1010, CR is 0000 1101, and a quote is 0010 0010.
      long outsideRows0And2 = bit7 | bit6 | bit4;
      long noControls = outsideRows0And2 | bit5;
      long lineEnds = bit3 & (bit2 ^ bit1) & (bit1 ^ bit0) & ~noControls;
      long quotes = bit5 & bit1 & ~(outsideRows0And2 | bit3 | bit2 | bit0);
      long noSeparators =
          compareBit(bit0, separator, 0)
              | compareBit(bit1, separator, 1)
              | compareBit(bit2, separator, 2)
              | compareBit(bit3, separator, 3)
              | compareBit(bit4, separator, 4)
              | compareBit(bit5, separator, 5)
              | compareBit(bit6, separator, 6)
              | compareBit(bit7, separator, 7);
      long delimiters = lineEnds | ~noSeparators;
      out[2 * chunk] = transposeBits(lineEnds | quotes);
      out[2 * chunk + 1] = transposeBits(delimiters);

      // A backslash is 0101 1100, and a byte order mark starts with 1110 1111.
      long differences = (bit7 ^ bit5) | (bit7 ^ bit1) | (bit1 ^ bit0);
      specials |= (bit6 & bit3 & bit2 & (bit7 ^ bit4) & ~differences) | ~(noControls | delimiters);
    }
    return specials;
  }

  /**
   * Returns the low halves of the bit fields of two words: those of {@code first} in place, and
   * those of {@code second} above them. {@code mask} selects the low halves, of {@code width} bits.
   */
  private static long mergeLowHalves(long first, long second, long mask, int width) {
    return first ^ ((first >>> width ^ second) & mask) << width;
  }

  /** As {@link #mergeLowHalves}, for the high halves. Those of {@code second} stay in place. */
  private static long mergeHighHalves(long first, long second, long mask, int width) {
    return second ^ ((first >>> width ^ second) & mask);
  }

  /** Marks the bytes whose bit in {@code plane} differs from bit {@code index} of {@code value}. */
  private static long compareBit(long plane, int value, int index) {
    return plane ^ (long) value << ~index >> (Long.SIZE - 1);
  }

  /**
   * Puts the bits of a plane in the order of the text. It exchanges bit i of byte j with bit j of
   * byte i, by swapping blocks of 1, 4 and then 16 bits.
   */
  private static long transposeBits(long matrix) {
    return swapBits(
        swapBits(swapBits(matrix, 0x00AA00AA00AA00AAL, 7), 0x0000CCCC0000CCCCL, 14),
        0xF0F0F0F0L,
        28);
  }

  /** Exchanges the bits of {@code mask} with those {@code distance} above them. */
  private static long swapBits(long bits, long mask, int distance) {
    long difference = (bits ^ bits >>> distance) & mask;
    return bits ^ difference ^ difference << distance;
  }
}
