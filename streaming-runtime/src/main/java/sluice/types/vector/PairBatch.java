package sluice.types.vector;

import java.util.function.IntConsumer;
import java.util.function.Predicate;
import sluice.Emitter;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;

/** The key-value pairs that a mapper has produced from a batch, as columns. */
public final class PairBatch {
  /** The rows that are pairs. */
  public RowSelection selection = new RowSelection();

  /** The keys. The cells of a composite key are joined by tabs. */
  public Vector keys = new TextVector();

  /** The columns of the values. */
  public final Vector[] values;

  /** Whether each column of {@link #values} is one cell, and not a range such as {@code 3-}. */
  public boolean hasSingleCellValues = true;

  private final IntConsumer cursor;
  private final Predicate<Throwable> errorHandler;
  private final TextVector joinedValues = new TextVector();
  private final Slice key = new Slice();
  private final Slice value = new Slice();

  /**
   * Creates a batch.
   *
   * @param cursor makes a row's record the current one, so that an error names its line
   * @param errorHandler rejects the current record, and returns whether the batch is to continue
   */
  public PairBatch(int valueCount, IntConsumer cursor, Predicate<Throwable> errorHandler) {
    this.values = new Vector[valueCount];
    this.cursor = cursor;
    this.errorHandler = errorHandler;
  }

  /** Returns the values of {@code rows}, each with its cells joined by tabs. */
  public TextVector getValues(RowSelection rows) {
    return values.length == 1 ? values[0].toText(rows) : joinedValues.join(values, rows);
  }

  /** Appends the selected pairs as lines, with {@code separator} between key and value. */
  public void appendLines(Bytes separator, Buffer out) {
    RowSelection rows = selection;
    TextVector keyCells = keys.toText(rows);
    TextVector[] columns = new TextVector[values.length];
    long byteCount = keyCells.countBytes(rows) + (long) rows.count * separator.length();
    for (int column = 0; column < columns.length; column++) {
      columns[column] = values[column].toText(rows);
      byteCount += columns[column].countBytes(rows) + rows.count;
    }
    byte[] target = out.reserve((int) Math.min(byteCount, Integer.MAX_VALUE));
    int end = out.length();
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      end = keyCells.copyCell(row, target, end);
      end = Scan.copy(separator.array(), separator.from(), separator.to(), target, end);
      for (TextVector column : columns) {
        end = column.copyCell(row, target, end);
        target[end++] = '\t';
      }
      target[end - 1] = '\n';
    }
    out.setLength(end);
  }

  /**
   * Emits the pairs of {@code rows} one at a time, and rejects each for which {@code out} throws.
   */
  public void emitRows(RowSelection rows, Emitter out) {
    TextVector keyCells = keys.toText(rows);
    TextVector valueCells = getValues(rows);
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      cursor.accept(row);
      try {
        out.emit(keyCells.getCell(row, key), valueCells.getCell(row, value));
      } catch (RuntimeException | Error e) {
        if (!errorHandler.test(e)) {
          return;
        }
      }
    }
  }
}
