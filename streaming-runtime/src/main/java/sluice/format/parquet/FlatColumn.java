package sluice.format.parquet;

import static sluice.types.vector.RowSelection.MAX_ROWS;

import java.io.IOException;
import sluice.format.container.Scalar;
import sluice.format.container.ScalarColumn;
import sluice.types.number.Decimal;
import sluice.types.schema.TypeTag;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;

/** A column that has one value for each row. */
final class FlatColumn extends ScalarColumn {
  final PageReader pages;
  private final ValueType type;
  private final Scalar scalar = new Scalar();
  private final Decimal number = new Decimal();
  private final int[] levels = new int[MAX_ROWS];

  /** Each row's value, as a {@link ValueDecoder} gives it. It is 0 in a row that is null. */
  private final long[] values = new long[MAX_ROWS];

  private boolean hasNulls;

  FlatColumn(PageReader pages, Cursor cursor) {
    super(cursor, getConversion(pages.type));
    this.pages = pages;
    this.type = pages.type;
  }

  private static Conversion getConversion(ValueType type) {
    if (type.isNumeric()) {
      return type.getCompactScale() >= 0 ? Conversion.CANONICAL_NUMBER : Conversion.NUMBER;
    }
    return type.isInstant() ? Conversion.TIME : Conversion.NONE;
  }

  /** Decodes the next {@code rowCount} rows, which the current page must have. */
  void readRows(int rowCount) throws IOException {
    pages.remainingInPage -= rowCount;
    int valueCount =
        pages.skipPresentLevels(rowCount) ? rowCount : pages.readDefinitionLevels(levels, rowCount);
    pages.values.read(values, valueCount);
    hasNulls = valueCount < rowCount;
    // The values are dense. They move to their rows from the end, so that none is overwritten.
    for (int row = rowCount - 1; row >= valueCount; row--) {
      values[row] = isNull(row) ? 0 : values[--valueCount];
    }
  }

  private boolean isNull(int row) {
    return hasNulls && levels[row] < pages.column.definitionLevel;
  }

  @Override
  protected void convertRows(RowSelection rows, long[] out) {
    if (type.isNumeric()) {
      type.packNumbers(values, pages.values.getBytes(), rows, number, out);
    } else {
      type.convertToMicros(values, rows, out);
    }
    for (int i = 0; hasNulls && i < rows.count; i++) {
      if (isNull(rows.rows[i])) {
        out[rows.rows[i]] = MISSING;
      }
    }
  }

  @Override
  protected void fillCells(RowSelection rows, TextVector cells) {
    boolean hasRanges = type.isText() && pages.values.getBytes().length > 0;
    if (hasRanges) {
      copyRanges(rows, cells.wrap(pages.values.getBytes()).bounds);
    } else {
      cells.clear();
    }
    if (!hasRanges || !pages.hasPlainValues()) {
      for (int i = 0; (i = hasRanges ? cells.findIrregularCell(rows, i) : i) < rows.count; i++) {
        cells.setCell(rows.rows[i], convertRow(rows.rows[i]).readCells());
      }
    }
  }

  private void copyRanges(RowSelection rows, int[] bounds) {
    int[] indexes = rows.rows;
    for (int i = 0, count = rows.count; i < count; i++) {
      int row = indexes[i];
      bounds[2 * row] = ValueDecoder.getStart(values[row]);
      bounds[2 * row + 1] = ValueDecoder.getEnd(values[row]);
    }
  }

  @Override
  protected Scalar convertRow(int row) {
    if (isNull(row)) {
      scalar.setNull();
    } else {
      type.convert(values[row], pages.values.getBytes(), scalar);
    }
    return scalar;
  }

  @Override
  public TypeTag readTypeTag() {
    return type.isText() && !isNull(cursor.row) ? TypeTag.STRING : super.readTypeTag();
  }
}
