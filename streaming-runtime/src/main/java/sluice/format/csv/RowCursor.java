package sluice.format.csv;

import java.util.Arrays;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Utf8;
import sluice.types.vector.RowSelection;

/** A cursor over the rows of a {@link RowIndex}. Row and cell indexes are 0-based. */
final class RowCursor {
  final RowIndex index = new RowIndex();

  // The index's arrays, cached to save a load for each cell.
  private byte[] text = {};
  private int[] cellEnds = {};

  private int rowBase;
  private int width;

  /** The value of {@link #rowBase} for the first row of the batch. */
  private int batchStart;

  RowCursor(boolean hasBackslashEscapes) {
    index.hasBackslashEscapes = hasBackslashEscapes;
  }

  /** Indexes {@code lines}, and moves to its first row. */
  RowCursor parseFirstRow(Bytes lines, int separator) {
    index.build(lines, separator, false);
    moveTo(0);
    return this;
  }

  /** Moves to the next row, which must be as wide as this one. */
  void moveToNextOfSameWidth() {
    rowBase += width;
  }

  /** Makes this row the first of a batch, all of whose rows have its width. */
  void startBatch() {
    batchStart = rowBase;
  }

  void moveInBatch(int row) {
    rowBase = batchStart + row * width;
  }

  /**
   * Sets the {@code bounds} of one cell in the {@code rows} of the batch: without its quotes, if it
   * starts with one, and without the LF that a CRLF leaves before a row.
   */
  void locateColumn(int cell, RowSelection rows, int[] bounds) {
    byte[] array = text;
    int[] ends = cellEnds;
    int[] indexes = rows.rows;
    int stride = width;
    int first = batchStart + cell;
    boolean needsTrim = index.hasQuotes || (cell == 0 && index.hasAdjacentLineEnds);
    for (int i = 0, count = rows.count; i < count; i++) {
      int row = indexes[i];
      int from = ends[first + row * stride] + 1;
      int to = ends[first + row * stride + 1];
      if (needsTrim) {
        from += cell == 0 && from < to && array[from] == '\n' ? 1 : 0;
        // The byte after an empty last cell of a file is not part of the text.
        int quote =
            CellReader.countLeadingQuote(array[from]) & ((from - to) >>> (Integer.SIZE - 1));
        from += quote;
        to -= quote;
      }
      bounds[2 * row] = from;
      bounds[2 * row + 1] = to;
    }
  }

  /** Returns whether the bounds that {@link #locateColumn} sets for {@code cell} are wire form. */
  boolean isPlainColumn(int cell) {
    return index.hasOnlyPlainCells && !(cell == 0 && index.hasAdjacentLineEnds);
  }

  void moveTo(int row) {
    text = index.text;
    cellEnds = index.cellEnds;
    rowBase = index.rowEnds[row];
    width = index.rowEnds[row + 1] - rowBase;
  }

  /** Returns the row's start offset, after the LF of a CRLF, empty lines and byte order marks. */
  int getStart() {
    int start = cellEnds[rowBase] + 1;
    if (text[start] <= '\r') {
      int limit = Math.min(getCellEnd(0), index.to);
      while (start < limit && Scan.isLineEnd(text[start])) {
        start++;
      }
      while (start + 3 <= limit && Utf8.isByteOrderMark(text, start)) {
        start += 3;
      }
    }
    return start;
  }

  byte[] getArray() {
    return text;
  }

  int getWidth() {
    return width;
  }

  /** Returns the start offset of {@code cell}, including any opening quote. */
  int getCellStart(int cell) {
    return cell == 0 ? getStart() : cellEnds[rowBase + cell] + 1;
  }

  /** Returns the end offset of {@code cell}, or {@link RowIndex#OPEN}. */
  int getCellEnd(int cell) {
    return cellEnds[rowBase + cell + 1];
  }

  int getEnd() {
    return cellEnds[rowBase + width];
  }

  /** Returns the first cell with text after its closing quote, or -1. */
  int findMalformedCell() {
    if (index.strayTextCount == 0) {
      return -1;
    }
    int next =
        ~Arrays.binarySearch(index.strayTextOffsets, 0, index.strayTextCount, getStart() - 1);
    if (next < 0 || next == index.strayTextCount || index.strayTextOffsets[next] > getEnd()) {
      return -1;
    }
    int cell = 0;
    while (getCellEnd(cell) < index.strayTextOffsets[next]) {
      cell++;
    }
    return cell;
  }

  /** Returns whether the row has only separators and spaces, like a spreadsheet's empty row. */
  boolean isBlank() {
    return isBlankFrom(0) && Scan.indexOf(text, getStart(), getEnd(), '"') == getEnd();
  }

  boolean isBlankFrom(int first) {
    for (int cell = first; cell < width; cell++) {
      int start = Scan.skipSpaces(text, getCellStart(cell), getCellEnd(cell));
      int end = Scan.trimSpaces(text, start, getCellEnd(cell));
      if (start < end && (text[start] != '"' || Scan.skipSpaces(text, start + 1, end) != end - 1)) {
        return false;
      }
    }
    return true;
  }

  /** Copies the row's raw text to {@code scratch}, with LF for each line end. */
  Bytes copyRawText(Buffer scratch) {
    return CellReader.appendWithLf(text, getStart(), getEnd(), scratch.clear());
  }
}
