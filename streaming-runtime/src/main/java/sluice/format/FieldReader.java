package sluice.format;

import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.expr.Bounds;
import sluice.types.number.Decimal;
import sluice.types.schema.TypeTag;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.Vector;

/** Reads one selected field of the current record. */
public interface FieldReader {
  /** Returns the field in wire form, valid until the next record; empty if the record lacks it. */
  Bytes readCells();

  /** Appends the result of {@link #readCells} to {@code out}. */
  default void appendTo(Buffer out) {
    out.append(readCells());
  }

  /**
   * Returns the field as a number, or null unless it is in plain decimal notation. Text is parsed
   * into {@code scratch}.
   */
  default @Nullable Decimal readPlainNumber(Decimal scratch) {
    Bytes cells = readCells();
    return scratch.parsePlain(cells.array(), cells.from(), cells.to()) ? scratch : null;
  }

  /**
   * Returns the field as a vector of {@code batch} that covers at least {@code rows}; or null if
   * {@link #readCells} must be called for each row. It is called only if the source has vectors.
   */
  default @Nullable Vector readVector(RecordBatch batch, RowSelection rows) {
    return null;
  }

  /** Returns the type of the current record's value, if the format has types. */
  default TypeTag readTypeTag() {
    return TypeTag.UNTYPED;
  }

  /** Returns the bounds of a field whose cells are not available, or null if they are unknown. */
  default @Nullable Bounds getBounds() {
    return null;
  }
}
