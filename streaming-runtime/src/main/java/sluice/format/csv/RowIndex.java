package sluice.format.csv;

import static sluice.io.block.DelimiterMarks.CHUNK_BYTES;

import java.util.Arrays;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Utf8;
import sluice.io.block.Bitmap;
import sluice.io.block.DelimiterMarks;

/**
 * The end offsets of the cells and rows in CSV text. This class alone decides which quotes are
 * significant.
 *
 * <p>A quote opens a cell only at the cell's start, ignoring spaces. The text is converted to
 * bitmaps, in which the quoted regions are the prefix XOR of the significant quotes.
 */
final class RowIndex {
  /** The end offset of a last row that has an unclosed quote. */
  static final int OPEN = Integer.MAX_VALUE;

  private final DelimiterMarks marks = new DelimiterMarks();

  byte[] text = {};
  int from;
  int to;
  int separator;

  /** Whether a backslash escapes a following quote or separator. */
  boolean hasBackslashEscapes;

  /**
   * {@code from - 1}, then the offsets of the separators and line ends outside quotes. Of adjacent
   * line ends, as in CRLF, only the first is included.
   */
  int[] cellEnds = new int[4 * Long.SIZE];

  /** A 0, then for each row the index in {@link #cellEnds} of its end. */
  int[] rowEnds = new int[4 * Long.SIZE];

  int rowCount;
  private int cellCount;

  /** The offsets at which text follows a closing quote, in ascending order. */
  int[] strayTextOffsets = new int[1];

  int strayTextCount;

  /** The number of line ends within quotes. It is valid only if no two are adjacent, as in CRLF. */
  private int quotedLineEndCount;

  boolean hasAdjacentLineEnds;

  /** Whether the text has a quote, or starts within quotes. */
  boolean hasQuotes;

  /** Whether every cell's wire form is its text without the enclosing quotes. */
  boolean hasOnlyPlainCells;

  /** Indexes {@code lines}, which must be followed by padding bytes, as a buffer's content is. */
  void build(Bytes lines, int separator, boolean startsInQuotes) {
    this.text = lines.array();
    this.from = lines.from();
    this.to = lines.to();
    this.separator = separator;
    cellEnds[0] = from - 1;
    cellCount = 0;
    rowCount = 0;
    strayTextCount = 0;
    marks.mark(text, from, to, separator);
    if (hasBackslashEscapes) {
      unmarkEscaped();
    }
    boolean open = resolveQuotes(startsInQuotes);
    for (int base = from; (base = recordEnds(base)) < to; ) {
      cellEnds = Arrays.copyOf(cellEnds, 2 * cellEnds.length);
      rowEnds = Arrays.copyOf(rowEnds, cellEnds.length);
    }
    indexRowEnds();
    cellEnds[++cellCount] = open ? OPEN : to;
    rowEnds[++rowCount] = cellCount;
  }

  private void unmarkEscaped() {
    for (int index = from; (index = Scan.indexOf(text, index, to, '\\') + 1) < to; index++) {
      if (!Scan.isLineEnd(text[index])) {
        int word = 2 * ((index - from) / CHUNK_BYTES);
        marks.words[word] &= ~(1L << (index - from));
        marks.words[word + 1] &= ~(1L << (index - from));
      }
    }
  }

  /**
   * Replaces the two words of each chunk in {@link #marks} by its cell ends and its row ends, and
   * returns whether the text ends inside quotes.
   */
  private boolean resolveQuotes(boolean startsInQuotes) {
    // Carries from the last byte of the previous chunk.
    long inside = startsInQuotes ? -1 : 0;
    long afterMark = 1;
    long afterClosing = 0;
    long afterEnd = 0;
    long adjacentEnds = 0;
    quotedLineEndCount = 0;
    long seenQuotes = inside;
    hasOnlyPlainCells = !marks.hasSpecialBytes;
    // Within quotes, a separator that is a control character needs an escape, as a line end does.
    long escapedSeparators = separator < ' ' ? -1 : 0;
    long[] words = marks.words;
    for (int chunk = 0, count = countChunks(); chunk < count; chunk++) {
      long delimiters = words[2 * chunk + 1];
      long quotes = words[2 * chunk] & ~delimiters;
      long ends = words[2 * chunk] & delimiters;
      long repeated = ends & (ends << 1 | afterEnd);
      long cellDelimiters = delimiters & ~repeated;
      // Once set, this stays set, so that the branch is predictable.
      seenQuotes |= quotes;
      if (seenQuotes != 0) {
        long quoted = computePrefixXor(quotes) ^ inside;
        if ((quotes & quoted & ~((delimiters | quotes) << 1 | afterMark)) != 0) {
          quotes =
              removeLiteralQuotes(
                  from + chunk * CHUNK_BYTES, quotes, delimiters, inside, afterMark);
          quoted = computePrefixXor(quotes) ^ inside;
          hasOnlyPlainCells = false;
        }
        long closing = quotes & ~quoted;
        long trailing = (closing << 1 | afterClosing) & ~delimiters;
        if ((trailing | (quoted & (ends | (delimiters & escapedSeparators)))) != 0) {
          recordStrayText(from + chunk * CHUNK_BYTES, trailing & ~quotes);
          quotedLineEndCount += Long.bitCount(ends & quoted);
          hasOnlyPlainCells = false;
        }
        cellDelimiters &= ~quoted;
        inside = quoted >> (Long.SIZE - 1);
        afterClosing = closing >>> (Long.SIZE - 1);
      }
      words[2 * chunk] = cellDelimiters;
      words[2 * chunk + 1] = cellDelimiters & ends;
      adjacentEnds |= repeated;
      afterMark = (delimiters | quotes) >>> (Long.SIZE - 1);
      afterEnd = ends >>> (Long.SIZE - 1);
    }
    hasAdjacentLineEnds = adjacentEnds != 0;
    hasQuotes = seenQuotes != 0;
    return inside != 0;
  }

  private int countChunks() {
    return (to - from + CHUNK_BYTES - 1) / CHUNK_BYTES;
  }

  /** Sets each bit that has an odd number of set bits at or below it. */
  private static long computePrefixXor(long bits) {
    long odd = bits ^ bits << 1;
    odd ^= odd << 2;
    odd ^= odd << 4;
    odd ^= odd << 8;
    odd ^= odd << 16;
    return odd ^ odd << 32;
  }

  /** Clears the quotes that would open in the middle of a cell, such as an inch mark. */
  private long removeLiteralQuotes(
      int base, long all, long delimiters, long inside, long afterMark) {
    long quotes = all;
    long mayOpen = delimiters << 1 | afterMark;
    for (long odd;
        (odd = quotes & (computePrefixXor(quotes) ^ inside) & ~(mayOpen | quotes << 1)) != 0; ) {
      if (startsCell(base + Long.numberOfTrailingZeros(odd))) {
        mayOpen |= Long.lowestOneBit(odd);
      } else {
        quotes ^= Long.lowestOneBit(odd);
      }
    }
    return quotes;
  }

  private boolean startsCell(int quote) {
    int index = Scan.trimSpaces(text, from, quote);
    if (index > from && text[index - 1] == separator) {
      return true;
    }
    while (index - 3 >= from && Utf8.isByteOrderMark(text, index - 3)) {
      index -= 3;
    }
    return index == from || Scan.isLineEnd(text[index - 1]);
  }

  private void recordStrayText(int base, long trailing) {
    for (long bits = trailing; bits != 0; bits &= bits - 1) {
      int index = Scan.skipSpaces(text, base + Long.numberOfTrailingZeros(bits), to);
      if (index < to && text[index] != separator && !Scan.isLineEnd(text[index])) {
        if (strayTextCount == strayTextOffsets.length) {
          strayTextOffsets = Arrays.copyOf(strayTextOffsets, 2 * strayTextCount);
        }
        strayTextOffsets[strayTextCount++] = index;
      }
    }
  }

  /**
   * Appends offsets to {@link #cellEnds} and {@link #rowEnds} from the resolved {@link #marks},
   * starting with the chunk at offset {@code start}. Returns the offset at which the arrays became
   * full, or one not below {@link #to}.
   */
  private int recordEnds(int start) {
    long[] words = marks.words;
    int[] cells = cellEnds;
    int[] rows = rowEnds;
    int nextCell = cellCount + 1;
    int nextRow = rowCount + 1;
    int base = start;
    for (int chunk = (start - from) / CHUNK_BYTES, count = countChunks();
        chunk < count && nextCell < cells.length - 2 * CHUNK_BYTES;
        chunk++, base += CHUNK_BYTES) {
      long delimiters = words[2 * chunk];
      long ends = words[2 * chunk + 1];
      // Two row ends are written even if there are fewer, as an exact loop would be mispredicted.
      do {
        for (int i = 0; i < 2; i++) {
          int offset = Long.numberOfTrailingZeros(ends);
          rows[nextRow] = base + offset;
          nextRow += 1 - offset / CHUNK_BYTES;
          ends &= ends - 1;
        }
      } while (ends != 0);
      nextCell = Bitmap.writeIndexes(delimiters, base, cells, nextCell);
    }
    cellCount = nextCell - 1;
    rowCount = nextRow - 1;
    return base;
  }

  /** Replaces each offset in {@link #rowEnds} by the index of that offset in {@link #cellEnds}. */
  private void indexRowEnds() {
    int[] cells = cellEnds;
    int[] rows = rowEnds;
    int lastCell = cellCount;
    for (int row = 1, cell = 0, width = 0; row <= rowCount; row++) {
      // Nearly every row is as wide as the one before it.
      if (cell + width > lastCell || cells[cell + width] != rows[row]) {
        for (width = 1; cells[cell + width] != rows[row]; ) {
          width++;
        }
      }
      cell += width;
      rows[row] = cell;
    }
  }

  /**
   * Returns the first row in {@code [from, to)} that has any byte after its first {@code width}
   * cells and their separators; or {@code to}.
   */
  int findRowWithExtraText(int from, int to, int width) {
    int row = from;
    while (row < to
        && cellEnds[rowEnds[row + 1]] - cellEnds[rowEnds[row] + width]
            == rowEnds[row + 1] - rowEnds[row] - width) {
      row++;
    }
    return row;
  }

  boolean endsInQuotes() {
    return cellEnds[cellCount] == OPEN;
  }

  /** Returns the number of line ends, within quotes too. CRLF is one. */
  int countLineEnds() {
    return hasAdjacentLineEnds
        ? Scan.countLineEnds(text, from, to)
        : rowCount - 1 + quotedLineEndCount;
  }
}
