package sluice.format;

import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.expr.Bounds;
import sluice.types.number.Decimal;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;
import sluice.types.vector.Vector;

/**
 * A format's field as a column of a {@link BatchReader}. If the source has no vectors, the reader
 * stores the field's cell here for each record. Otherwise all calls are delegated to the field.
 */
public final class BufferedField implements FieldReader {
  private final FieldReader field;

  /** The same as {@link #field}, if its cells can be decoded a batch at a time. */
  private final @Nullable RawField rawField;

  private @Nullable TextVector cells;

  /** The error of each stored cell. It is raised only if an operator reads that cell. */
  private @Nullable BadRecordException @Nullable [] errors;

  /** The reader whose current batch is stored here, or null if the format has the vectors. */
  private @Nullable BatchReader reader;

  private final Slice cell = new Slice();

  public BufferedField(FieldReader field) {
    this.field = field;
    this.rawField = field instanceof RawField raw ? raw : null;
  }

  /** Starts a batch whose cells the format provides. */
  void startUnbufferedBatch() {
    reader = null;
  }

  /** Starts a batch of {@code owner} with stored cells. Cells in {@code block} are not copied. */
  void startBufferedBatch(BatchReader owner, byte[] block) {
    reader = owner;
    errors = null;
    getVector().wrap(block);
  }

  /** Stores the cell of the format's current record as {@code row}, and returns its length. */
  int storeCell(int row) {
    try {
      Bytes value = rawField != null ? rawField.rawText : field.readCells();
      getVector().setCell(row, value);
      return value.length();
    } catch (BadRecordException e) {
      errors = errors == null ? new BadRecordException[RowSelection.MAX_ROWS] : errors;
      errors[row] = e;
      getVector().setCell(row, new Slice());
      return 0;
    }
  }

  void finishBatch(RowSelection rows) {
    TextVector vector = getVector().finish(rows);
    if (rawField != null) {
      for (int i = 0; (i = vector.findIrregularCell(rows, i)) < rows.count; i++) {
        vector.setCell(rows.rows[i], rawField.toCell(vector.getCell(rows.rows[i], cell)));
      }
      vector.finish(rows);
    }
  }

  private TextVector getVector() {
    if (cells == null) {
      cells = new TextVector();
    }
    return cells;
  }

  @Override
  public @Nullable Vector readVector(RecordBatch batch, RowSelection rows) {
    if (reader == null) {
      return field.readVector(batch, rows);
    }
    for (int i = 0; errors != null && i < rows.count; i++) {
      BadRecordException error = errors[rows.rows[i]];
      if (error != null) {
        batch.fail(rows.rows[i], error);
      }
    }
    return cells;
  }

  @Override
  public Bytes readCells() {
    if (reader == null) {
      return field.readCells();
    }
    int row = reader.getCurrentRow();
    BadRecordException error = errors == null ? null : errors[row];
    if (error != null) {
      throw error;
    }
    return getVector().getCell(row, cell);
  }

  @Override
  public @Nullable Decimal readPlainNumber(Decimal scratch) {
    return reader == null
        ? field.readPlainNumber(scratch)
        : FieldReader.super.readPlainNumber(scratch);
  }

  @Override
  public @Nullable Bounds getBounds() {
    return field.getBounds();
  }
}
