package sluice.io.block;

import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.bytes.Utf8;

/** A reused array of whole lines, with a cursor. As in Hadoop, lines end in LF, CRLF or CR. */
public final class LineBlock {
  /** The block size in bytes: large enough to amortize a read, small enough for the L2 cache. */
  public static final int DEFAULT_SIZE = 256 << 10;

  /** The mean line length from which searching each line is cheaper than building a bitmap. */
  private static final int LONG_LINE_BYTES = 80;

  final Buffer bytes = new Buffer();
  boolean endsMidLine;

  private final Slice line = new Slice();
  private final Slice unread = new Slice();
  private final Bitmap lineEnds = new Bitmap();
  private int nextLineStart;
  private int end;
  private boolean linesAreLong;
  private int lineNumber;

  private long position;
  private long nextPosition;

  /** Moves to the next line, if the block has one. */
  public boolean nextLine() {
    return nextLine(nextLineStart);
  }

  /** Moves to the next line, which is known not to end before index {@code searchFrom}. */
  public boolean nextLine(int searchFrom) {
    int from = nextLineStart;
    if (from >= end) {
      return false;
    }
    byte[] array = bytes.array();
    int to =
        Math.min(
            linesAreLong ? findLineEnd(array, searchFrom) : lineEnds.nextSetBit(searchFrom, end),
            end);
    line.set(array, from, to);
    nextLineStart = to + 1;
    if (array[to] != '\n') {
      finishLineSlow(array, from, to);
    }
    lineNumber++;
    return true;
  }

  /** Reads lines into {@code run} up to its capacity, and returns their count. */
  public int readLines(LineRun run) {
    byte[] array = bytes.array();
    int[] starts = run.starts;
    int[] ends = run.ends;
    run.linesBefore = lineNumber;
    int count = 0;
    int from = nextLineStart;
    for (; count < starts.length && from < end; count++) {
      int to =
          Math.min(linesAreLong ? findLineEnd(array, from) : lineEnds.nextSetBit(from, end), end);
      starts[count] = from;
      ends[count] = to;
      from = to + 1;
      if (array[to] != '\n') {
        finishLineSlow(array, starts[count], to);
        ends[count] = line.to();
        from = nextLineStart;
      }
    }
    nextLineStart = from;
    lineNumber += count;
    run.count = count;
    return count;
  }

  /** Makes a line of the latest run the current one, until {@link #resumeAfter}. */
  public void moveToLine(LineRun run, int index) {
    line.set(bytes.array(), run.starts[index], run.ends[index]);
    lineNumber = run.linesBefore + index + 1;
  }

  public void resumeAfter(LineRun run) {
    lineNumber = run.linesBefore + run.count;
  }

  /** Returns the index of the first byte that may end a line, or one not below the block's end. */
  private int findLineEnd(byte[] array, int from) {
    int index = from;
    for (; index <= end - 2 * Long.BYTES; index += 4 * Long.BYTES) {
      long a = markLineEnds(array, index);
      long b = markLineEnds(array, index + Long.BYTES);
      long c = markLineEnds(array, index + 2 * Long.BYTES);
      long d = markLineEnds(array, index + 3 * Long.BYTES);
      if (((a | b | c | d) & Scan.HIGH_BITS) != 0) {
        int firstHalfOffset = Scan.findFirstMark(a & Scan.HIGH_BITS, b & Scan.HIGH_BITS);
        return index
            + firstHalfOffset
            + (Scan.findFirstMark(c & Scan.HIGH_BITS, d & Scan.HIGH_BITS)
                & -(firstHalfOffset >>> 4));
      }
    }
    return Scan.findLineEnd(array, index, end);
  }

  /**
   * Marks line end candidates. The XOR makes LF and CR, but not tab, two of the five lowest values.
   */
  private static long markLineEnds(byte[] array, int index) {
    long word = Scan.getWordUnchecked(array, index);
    return ((word ^ (Scan.LOW_BITS * 0x0E)) - Scan.LOW_BITS * 5) & ~word;
  }

  /** Finishes a line that ends in CR or at the block's end, or that has a false candidate. */
  private void finishLineSlow(byte[] array, int from, int candidate) {
    int to = Scan.findLineEnd(array, candidate, end);
    line.set(array, from, to);
    nextLineStart = array[to] == '\r' && array[to + 1] == '\n' ? to + 2 : to + 1;
  }

  /** Finds the line ends of the block. Call it once the block is filled, before the first line. */
  public void findLines() {
    if (linesAreLong) {
      return;
    }
    byte[] array = bytes.array();
    Bitmap bitmap = lineEnds;
    for (int word = 0, wordCount = bitmap.ensureCapacity(bytes); word < wordCount; word++) {
      // One range, from LF to CR, is cheaper to test than two values.
      bitmap.setWord(
          word, Scan.markRange(Scan.getWordUnchecked(array, word * Long.BYTES), '\n', '\r'));
    }
  }

  /** Returns all the block's bytes, which start at index 0 of their array. */
  public Bytes getContent() {
    return bytes;
  }

  /** Returns the unread lines with their line ends, valid until the next call. */
  public Bytes getUnreadLines() {
    return unread.set(bytes.array(), Math.min(nextLineStart, end), end);
  }

  /** Returns a view of the current line, without its line end. */
  public Bytes getLine() {
    return line;
  }

  /** Drops byte order marks from the start of the current line. */
  public void dropByteOrderMarks() {
    while (line.array()[line.from()] == (byte) 0xEF && startsWithByteOrderMark()) {
      dropByteOrderMark();
    }
  }

  /** Drops one byte order mark, if the current line starts with any. */
  public void dropByteOrderMark() {
    if (startsWithByteOrderMark()) {
      line.set(line.array(), line.from() + 3, line.to());
    }
  }

  private boolean startsWithByteOrderMark() {
    return Utf8.isByteOrderMark(line.array(), line.from()) && line.length() >= 3;
  }

  /** Returns the number of the current line within this block, from 1. */
  public int getLineNumber() {
    return lineNumber;
  }

  /** Returns whether the block is a segment of a long line that continues in the next block. */
  public boolean endsMidLine() {
    return endsMidLine;
  }

  /** Returns the number of lines read that have ended in this block. */
  public int getCompleteLineCount() {
    return endsMidLine ? 0 : lineNumber;
  }

  /** Marks all {@code count} lines as read, for a reader that has processed them in bulk. */
  public void skipAllLines(int count) {
    lineNumber = count;
    nextLineStart = end;
  }

  public void skipRemainingLines() {
    nextLineStart = end;
  }

  /** Returns the block's position in its input: a file offset or a sequence number, from 0. */
  public long getInputPosition() {
    return position;
  }

  /** Returns the input position of the next block. */
  public long getNextInputPosition() {
    return nextPosition;
  }

  /** Empties the block, and sets its position before that of any other block. */
  public void release() {
    reset(-1, -1);
  }

  /** Empties the block and sets its input position. */
  void reset(long position, long nextPosition) {
    linesAreLong = lineNumber > 0 && end / lineNumber >= LONG_LINE_BYTES;
    endsMidLine = false;
    this.position = position;
    this.nextPosition = nextPosition;
    bytes.clear();
    setLines(0, 0);
    lineNumber = 0;
  }

  /** Makes {@code bytes[from, to)} the lines of this block. */
  void setLines(int from, int to) {
    nextLineStart = from;
    end = to;
  }
}
