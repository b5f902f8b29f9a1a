package sluice.exec.input;

import static sluice.types.vector.RowSelection.MAX_ROWS;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import sluice.bytes.Cells;
import sluice.bytes.Scan;
import sluice.exec.aggregate.CombiningTable;
import sluice.exec.aggregate.GroupTable;
import sluice.io.LineReader;
import sluice.io.block.LineBlock;
import sluice.io.block.LineRun;
import sluice.types.vector.PairBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;

/** Reads the lines of an unsorted pipe as batches of pairs, for a combining table. */
final class PairBatchReader implements IntConsumer, Predicate<Throwable> {
  /** Wider values are read one line at a time, as each column takes a vector. */
  private static final int MAX_VALUE_COLUMNS = 64;

  private final int keyColumns;
  private final LineRun run = new LineRun(MAX_ROWS);
  private final RowSelection allRows = new RowSelection();
  private final TextVector keys = new TextVector();
  private TextVector[] values = {};
  private PairBatch pairs = new PairBatch(0, this, this);

  /** The rows that do not have a whole key and a cell for each of {@link #values}. */
  private final int[] irregularRows = new int[MAX_ROWS + 1];

  private LineBlock block = new LineBlock();

  PairBatchReader(int keyColumns) {
    this.keyColumns = keyColumns;
  }

  /**
   * Emits the pairs of the block's next lines. For each irregular line it calls {@code splitLine},
   * and then {@code emitPair} if that returns true. Returns an upper estimate of the bytes that the
   * table has grown by, or 0 if the block has no more lines.
   */
  long emit(LineReader lines, CombiningTable table, BooleanSupplier splitLine, Runnable emitPair) {
    block = lines.getBlock();
    if (block.readLines(run) == 0) {
      return 0;
    }
    accept(run.count - 1);
    setValueColumnCount(Cells.countCells(block.getLine()) - keyColumns);
    int irregularCount = splitLines(block.getContent().array());
    irregularRows[irregularCount] = run.count;
    allRows.selectAll(run.count);
    for (int i = 0, from = 0; i <= irregularCount && lines.isInBlock(); i++) {
      int row = irregularRows[i];
      if (row > from) {
        pairs.selection.copyFrom(allRows, from, row);
        table.emitBatch(pairs);
      }
      if (row < run.count && lines.isInBlock()) {
        accept(row);
        if (splitLine.getAsBoolean()) {
          emitPair.run();
        }
      }
      from = row + 1;
    }
    block.resumeAfter(run);
    return (long) GroupTable.BYTES_PER_KEY * run.count + run.ends[run.count - 1] - run.starts[0];
  }

  private void setValueColumnCount(int requestedCount) {
    int count = Math.max(1, Math.min(requestedCount, MAX_VALUE_COLUMNS));
    if (count != values.length) {
      values = new TextVector[count];
      Arrays.setAll(values, column -> new TextVector());
      pairs = new PairBatch(count, this, this);
      pairs.keys = keys;
      System.arraycopy(values, 0, pairs.values, 0, count);
    }
  }

  /** Sets the bounds of the keys and the values, and returns the number of irregular rows. */
  private int splitLines(byte[] text) {
    int[] previous = keys.wrap(text).bounds;
    locateKeys(text, previous);
    for (TextVector column : values) {
      locateNextCells(text, previous, column.wrap(text).bounds);
      previous = column.bounds;
    }
    int irregularCount = 0;
    for (int row = 0; row < run.count; row++) {
      if (previous[2 * row + 1] != run.ends[row]) {
        irregularRows[irregularCount++] = row;
      }
    }
    return irregularCount;
  }

  private void locateKeys(byte[] text, int[] bounds) {
    int[] starts = run.starts;
    int[] ends = run.ends;
    for (int row = 0, count = run.count; row < count; row++) {
      int tab = findTab(text, starts[row], ends[row]);
      for (int column = 1; column < keyColumns && tab < ends[row]; column++) {
        tab = findTab(text, tab + 1, ends[row]);
      }
      bounds[2 * row] = starts[row];
      bounds[2 * row + 1] = tab;
    }
  }

  /** Locates the cells after those of {@code previous}. An absent cell ends past its line. */
  private void locateNextCells(byte[] text, int[] previous, int[] bounds) {
    int[] ends = run.ends;
    for (int row = 0, count = run.count; row < count; row++) {
      int from = previous[2 * row + 1] + 1;
      bounds[2 * row] = from;
      // A cell that may be a partial state makes its row irregular, as an absent one does.
      bounds[2 * row + 1] =
          from > ends[row] || text[from] == '\\' ? ends[row] + 1 : findTab(text, from, ends[row]);
    }
  }

  /** Returns the index of the first tab from {@code from} on, or {@code to}. */
  private static int findTab(byte[] text, int from, int to) {
    // Two words at once, as cells of either length are common.
    int offset =
        Scan.findFirstMark(
            Scan.markFirst(Scan.getWordUnchecked(text, from), '\t'),
            Scan.markFirst(Scan.getWordUnchecked(text, from + Long.BYTES), '\t'));
    return offset < 2 * Long.BYTES || to - from <= offset
        ? Math.min(from + offset, to)
        : Scan.indexOf(text, from + offset, to, '\t');
  }

  /** Makes {@code row} the block's current line. */
  @Override
  public void accept(int row) {
    block.moveToLine(run, row);
  }

  /** Rethrows {@code error}: the table rejects bad values itself, so any other error is fatal. */
  @Override
  public boolean test(Throwable error) {
    if (error instanceof Error fatal) {
      throw fatal;
    }
    throw (RuntimeException) error;
  }
}
