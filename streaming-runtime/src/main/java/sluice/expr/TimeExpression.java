package sluice.expr;

import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.bytes.Slice;
import sluice.types.number.Decimal;
import sluice.types.time.FixedWidthTimes;
import sluice.types.time.Times;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;
import sluice.types.vector.Vector;

/** A node whose result is a time. As text it is ISO 8601, and as a number epoch seconds. */
abstract class TimeExpression extends Expression {
  private static final int DATE_LENGTH = "2026-03-01".length();
  private static final int DATE_TIME_LENGTH = "2026-03-01T09:30:00".length();

  private final Times.Unit unit;
  private final Decimal seconds = new Decimal();
  private final Slice date = new Slice();

  /** Creates a node whose text has the precision {@code unit}. */
  TimeExpression(Times.Unit unit) {
    super(ResultType.TIME);
    this.unit = unit;
  }

  @Override
  abstract long evaluateTime();

  /** Returns the operand whose time, in this node's unit, is the result; otherwise null. */
  @Nullable Expression getUnchangedOperand() {
    return null;
  }

  /**
   * Copies a field's text where it already has the form of the result, instead of formatting it.
   */
  @Override
  public Vector evaluateVector(RecordBatch batch, RowSelection rows) {
    Expression operand = getUnchangedOperand();
    if (operand == null || !operand.isPlainField()) {
      return evaluateCellVector(batch, rows);
    }
    if (unit != Times.Unit.DAY && unit != Times.Unit.FRACTION) {
      return formatTimes(operand, unit, batch, rows);
    }
    TextVector texts = operand.evaluateVector(batch, rows).toText(rows);
    byte[] data = texts.getData();
    TextVector cells = getCellVector().deriveFrom(texts);
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      int from = texts.bounds[2 * row];
      int to = texts.bounds[2 * row + 1];
      boolean isRegular = FixedWidthTimes.parse(data, from, to) != Times.INVALID;
      if (isRegular && unit == Times.Unit.DAY) {
        cells.setCell(row, date.set(data, from, from + DATE_LENGTH));
      } else if (isRegular && to - from > DATE_LENGTH) {
        cells
            .beginCell(row)
            .append(data, from, from + DATE_LENGTH)
            .append('T')
            .append(data, from + DATE_LENGTH + 1, from + DATE_TIME_LENGTH)
            .append('Z');
        cells.endCell(row);
      } else {
        evaluateCellAt(batch, row, cells);
      }
    }
    return cells.finish(rows);
  }

  /** Returns whether the last result of {@link #evaluateTime} is a date, which no zone shifts. */
  boolean isDate() {
    return unit == Times.Unit.DAY;
  }

  /** Returns the result as an instant, even if {@link #evaluateTime} returns a local time. */
  long evaluateInstant() {
    return evaluateTime();
  }

  @Override
  public final Bytes evaluateText() {
    long time = evaluateTime();
    return time == NO_TIME ? MISSING : getTimes().format(time, unit);
  }

  @Override
  public final @Nullable Decimal evaluateNumber() {
    long time = evaluateTime();
    return time == NO_TIME ? null : Times.toSeconds(time, seconds);
  }
}
