package sluice.format.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.format.ColumnNumber;
import sluice.format.FieldReader;
import sluice.format.RangeVector;
import sluice.types.number.Decimal;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;
import sluice.types.vector.Vector;

/** The readers of the selected fields in the current row. */
final class RowFields {
  final ColumnSelection selection = new ColumnSelection();
  RowCursor row;

  private final List<Column> selected = new ArrayList<>();
  private boolean padded;
  private int maxWidth;

  /** For each name that is probed but not selected, whether the header has it. */
  private final Map<String, AtomicBoolean> probes = new HashMap<>();

  RowFields(RowCursor blockRow) {
    this.row = blockRow;
  }

  /** Selects a column by its name, or by a {@link ColumnNumber}. */
  FieldReader selectField(String selector, boolean singleCell) {
    ColumnNumber number = ColumnNumber.parse(selector);
    if (number != null && number.number() == 0) {
      Buffer rawText = new Buffer();
      Buffer escaped = new Buffer();
      return () -> Escapes.escape(row.copyRawText(rawText), escaped);
    }
    selection.add(selector);
    Column column = new Column();
    selected.add(column);
    return number != null && number.isOpenRange() ? new ColumnRange(column, singleCell) : column;
  }

  /** Resolves the selected columns against {@code header}, for all following rows. */
  void applyHeader(Header header) {
    for (int i = 0; i < selected.size(); i++) {
      selected.get(i).number = header.columns[i];
    }
    padded = header.padded;
    maxWidth = header.maxWidth;
    for (Map.Entry<String, AtomicBoolean> probe : probes.entrySet()) {
      probe
          .getValue()
          .set(header.names != null && header.names.getNames().contains(probe.getKey()));
    }
  }

  /** Returns a predicate for whether the current header has the column {@code name}. */
  BooleanSupplier createColumnProbe(String name) {
    return probes.computeIfAbsent(name, absent -> new AtomicBoolean())::getPlain;
  }

  private final class Column implements FieldReader {
    private final CellReader reader = new CellReader();
    int number;
    private @Nullable ColumnVector vector;

    @Override
    public Bytes readCells() {
      return reader.readEscaped(row, number, padded);
    }

    @Override
    public @Nullable Decimal readPlainNumber(Decimal scratch) {
      // A number is rarely quoted and needs no other decoding, so parse the raw text first.
      return scratch.parsePlain(row.getArray(), row.getCellStart(number), row.getCellEnd(number))
          ? scratch
          : FieldReader.super.readPlainNumber(scratch);
    }

    /** Returns null with padding or backslash escapes: most cells need decoding, which can fail. */
    @Override
    public @Nullable Vector readVector(RecordBatch batch, RowSelection rows) {
      vector = vector == null ? new ColumnVector() : vector;
      return padded || row.index.hasBackslashEscapes ? null : vector;
    }

    private final class ColumnVector extends RangeVector {
      @Override
      protected void locateCells(RowSelection rows, TextVector raw) {
        row.locateColumn(number, rows, raw.wrap(row.getArray()).bounds);
      }

      @Override
      protected void decodeCells(RowSelection rows, TextVector raw) {
        if (row.isPlainColumn(number)) {
          return;
        }
        for (int i = 0; (i = raw.findIrregularCell(rows, i)) < rows.count; i++) {
          row.moveInBatch(rows.rows[i]);
          raw.setCell(rows.rows[i], readCells());
        }
      }
    }
  }

  /** A column and all later ones: as separate cells, or joined by the separator into one cell. */
  private final class ColumnRange implements FieldReader {
    private final Column first;
    private final boolean singleCell;
    private final CellReader reader = new CellReader();
    private final Buffer out = new Buffer();

    ColumnRange(Column first, boolean singleCell) {
      this.first = first;
      this.singleCell = singleCell;
    }

    @Override
    public Bytes readCells() {
      out.clear().append(first.readCells());
      for (int cell = first.number + 1; cell < Math.min(row.getWidth(), maxWidth); cell++) {
        if (singleCell && row.index.separator == '\t') {
          Escapes.appendPicture('\t', out);
        } else {
          out.append(singleCell ? row.index.separator : '\t');
        }
        out.append(reader.readEscaped(row, cell, padded));
      }
      return out;
    }
  }
}
