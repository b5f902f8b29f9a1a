package sluice.format.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import sluice.bytes.Scan;

/**
 * Decodes Parquet's RLE / bit-packing hybrid, the encoding of levels and dictionary ids, many
 * values at a time. Apache's decoder has one call for each value.
 */
final class HybridDecoder implements PageReader.LevelDecoder {
  private final byte[] data;
  private final int limit;
  private final int bitWidth;

  /** The index in {@link #data} of the next run's header. */
  private int nextRun;

  private int remainingInRun;
  private int repeatedValue;

  /** The bit offset in {@link #data} of the next value of a bit-packed run; -1 in an RLE run. */
  private long bitOffset = -1;

  /** Creates a decoder of {@code data[from, to)}, which at least 8 bytes must follow. */
  HybridDecoder(byte[] data, int from, int to, int bitWidth) throws IOException {
    if (bitWidth > Integer.SIZE) {
      throw new IOException("a page has values of more than 32 bits");
    }
    this.data = data;
    this.nextRun = from;
    this.limit = to;
    this.bitWidth = bitWidth;
  }

  @Override
  public void read(int[] out, int count) throws IOException {
    for (int from = 0, to; from < count; from = to) {
      startRun();
      to = from + Math.min(remainingInRun, count - from);
      remainingInRun -= to - from;
      if (bitOffset < 0) {
        Arrays.fill(out, from, to, repeatedValue);
      } else {
        unpack(out, from, to);
      }
    }
  }

  @Override
  public boolean skipRepeats(int value, int count) throws IOException {
    startRun();
    boolean repeats = bitOffset < 0 && repeatedValue == value && remainingInRun >= count;
    remainingInRun -= repeats ? count : 0;
    return repeats;
  }

  private void startRun() throws IOException {
    while (remainingInRun == 0) {
      readRunHeader();
    }
  }

  private void unpack(int[] out, int from, int to) throws IOException {
    byte[] bytes = data;
    int width = bitWidth;
    long mask = (1L << width) - 1;
    long offset = bitOffset;
    bitOffset += (long) width * (to - from);
    // Some writers omit the padding of the last group, so only the values read must exist.
    if (bitOffset > (long) Byte.SIZE * limit) {
      throw new EOFException();
    }
    int i = from;
    // One word has at least 57 bits from any offset.
    for (int end = width <= 14 ? to - 3 : from; i < end; i += 4, offset += 4L * width) {
      long word = Scan.getWordUnchecked(bytes, (int) (offset >>> 3)) >>> (offset & 7);
      out[i] = (int) (word & mask);
      out[i + 1] = (int) (word >>> width & mask);
      out[i + 2] = (int) (word >>> (2 * width) & mask);
      out[i + 3] = (int) (word >>> (3 * width) & mask);
    }
    for (; i < to; i++, offset += width) {
      out[i] = (int) (Scan.getWordUnchecked(bytes, (int) (offset >>> 3)) >>> (offset & 7) & mask);
    }
  }

  /**
   * A header is a varint: twice the count, plus 1 if the run is that many bit-packed groups of 8.
   */
  private void readRunHeader() throws IOException {
    long header = 0;
    for (int shift = 0, next = -1; next < 0; shift += 7) {
      if (nextRun >= limit || shift > Integer.SIZE) {
        throw new EOFException();
      }
      next = data[nextRun++];
      header |= (long) (next & 0x7F) << shift;
    }
    long count = header >>> 1;
    if ((header & 1) == 0) {
      int byteCount = (bitWidth + 7) / Byte.SIZE;
      if (byteCount > limit - nextRun) {
        throw new EOFException();
      }
      repeatedValue = (int) (Scan.getWordUnchecked(data, nextRun) & Scan.getPrefixMask(byteCount));
      nextRun += byteCount;
      bitOffset = -1;
    } else {
      bitOffset = (long) Byte.SIZE * nextRun;
      nextRun = (int) Math.min(limit, nextRun + count * bitWidth);
      count *= Byte.SIZE;
    }
    remainingInRun = (int) Math.min(count, Integer.MAX_VALUE);
  }
}
