package sluice.expr;

import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.types.number.Decimal;
import sluice.types.schema.Column;
import sluice.types.schema.DataType;
import sluice.types.schema.TypeTag;
import sluice.types.time.Times;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;
import sluice.types.vector.Vector;

/**
 * A node of a parsed expression. The caller requests the type that it needs, so a number is never
 * formatted between two operators. A result is valid until the node is evaluated again.
 *
 * <p>The scalar methods evaluate the current record, and define the node's semantics. Each has a
 * vector method that evaluates the selected rows of a batch, by default in a loop over the scalar
 * method. Common nodes override that with a kernel, which falls back to it for irregular rows.
 */
public abstract class Expression {
  /** The static type of a node, known before any record is read. */
  enum ResultType {
    /** Text from a record, which may represent a number or a time. */
    ANY,
    /** A text literal, even if it has the form of a number or a time. */
    TEXT,
    NUMBER,
    TIME,
    /** A month or a week, as in {@code 2026-03}. */
    PERIOD,
    BOOLEAN
  }

  /** The result of {@link #evaluateTime} for a missing value. */
  static final long NO_TIME = Times.INVALID;

  static final Bytes MISSING = new Slice();

  final ResultType type;

  /**
   * The type of a column of this node's results. Unlike {@link #type}, it affects no comparison.
   */
  Column.Type columnType;

  /** The exact type of the results, if {@link #columnType} does not determine it. */
  @Nullable DataType dataType;

  private final Buffer escapeBuffer = new Buffer(0);
  private @Nullable Times times;
  private @Nullable TextVector cellVector;
  private long[] longVector = {};

  Expression(ResultType type) {
    this.type = type;
    this.columnType =
        switch (type) {
          case NUMBER, BOOLEAN -> Column.Type.NUMBER;
          case TIME -> Column.Type.TIME;
          case TEXT, PERIOD -> Column.Type.TEXT;
          case ANY -> Column.Type.UNKNOWN;
        };
  }

  /** Returns the result as text, which is empty if the result is missing. */
  public abstract Bytes evaluateText();

  /**
   * Returns the result as a number, or null if it is missing.
   *
   * @throws BadRecordException if the result is non-numeric text
   */
  public abstract @Nullable Decimal evaluateNumber();

  /** Returns the result if it is a number, and otherwise null. */
  @Nullable Decimal tryEvaluateNumber() {
    return evaluateNumber();
  }

  /**
   * Returns the result as microseconds since 1970, or {@link #NO_TIME} if it is missing.
   *
   * @throws BadRecordException if it is not a time
   */
  long evaluateTime() {
    return getTimes().parse(evaluateText());
  }

  /** Returns whether the current result is a number or an ISO 8601 time, and not quoted text. */
  final boolean isNumberOrTime() {
    return type != ResultType.TEXT
        && (tryEvaluateNumber() != null || getTimes().parseIso(evaluateText()) != NO_TIME);
  }

  /** Returns the result for the current record. The node's type must be {@code BOOLEAN}. */
  boolean evaluateBoolean() {
    throw new IllegalStateException("the parser takes only a test as a condition");
  }

  /** Returns the result of a condition for the current record, for a caller that has no batch. */
  public final boolean isTrue() {
    return evaluateBoolean();
  }

  /**
   * Returns whether a condition may be true for records that have not been read. A field whose
   * value is unknown throws, and may have {@linkplain #getBounds bounds}.
   */
  public boolean mayBeTrue() {
    try {
      return evaluateBoolean();
    } catch (BadRecordException unknown) {
      return true;
    }
  }

  /** Returns the bounds of a field for {@link #mayBeTrue}, or null if there are none. */
  public @Nullable Bounds getBounds() {
    return null;
  }

  /** Returns the result as one escaped cell. */
  public Bytes evaluateCell() {
    return Escapes.escape(evaluateText(), escapeBuffer);
  }

  /** Appends the result to {@code out} as one cell. */
  public void appendCell(Buffer out) {
    out.append(evaluateCell());
  }

  final DataType getDataType() {
    return dataType != null ? dataType : DataType.of(columnType);
  }

  /** Returns the type of the current result. */
  public TypeTag evaluateTypeTag() {
    return TypeTag.of(columnType);
  }

  /** Returns whether the current result is a number that has been computed, and not copied. */
  public boolean isComputedNumber() {
    return type == ResultType.NUMBER;
  }

  /** Vector form of {@link #evaluateCell}. A row that throws is failed, and has an empty cell. */
  public Vector evaluateVector(RecordBatch batch, RowSelection rows) {
    return evaluateCellVector(batch, rows);
  }

  final TextVector evaluateCellVector(RecordBatch batch, RowSelection rows) {
    TextVector cells = getCellVector();
    for (int i = 0; i < rows.count; i++) {
      evaluateCellAt(batch, rows.rows[i], cells);
    }
    return cells.finish(rows);
  }

  /** Sets {@code row} of {@code cells} by scalar code. If that throws, fails the row. */
  final void evaluateCellAt(RecordBatch batch, int row, TextVector cells) {
    batch.moveTo(row);
    try {
      appendCell(cells.beginCell(row));
    } catch (RuntimeException | StackOverflowError e) {
      batch.fail(row, e);
    }
    cells.endCell(row);
  }

  /** Vector form of a node whose result is the time of {@code field}, formatted in {@code unit}. */
  final TextVector formatTimes(
      Expression field, Times.Unit unit, RecordBatch batch, RowSelection rows) {
    long[] instants = field.evaluateTimeVector(batch, rows);
    TextVector cells = getCellVector();
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      if (instants[row] > Vector.MISSING) {
        cells.setCell(row, getTimes().format(instants[row], unit));
      } else {
        evaluateCellAt(batch, row, cells);
      }
    }
    return cells.finish(rows);
  }

  /** Clears and returns this node's reusable vector of cells. */
  final TextVector getCellVector() {
    cellVector = cellVector == null ? new TextVector() : cellVector;
    return cellVector.clear();
  }

  /**
   * Vector form of {@link #evaluateNumber}, encoded as by {@link Vector#toNumbers}. A row that
   * throws is irregular, so that the caller's scalar code reports the error.
   */
  long[] evaluateNumberVector(RecordBatch batch, RowSelection rows) {
    if (isPlainField()) {
      return evaluateVector(batch, rows).toNumbers(rows);
    }
    long[] numbers = getLongVector();
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      batch.moveTo(row);
      try {
        Decimal number = evaluateNumber();
        numbers[row] = number == null ? Vector.MISSING : number.pack(Vector.IRREGULAR);
      } catch (RuntimeException | StackOverflowError e) {
        numbers[row] = Vector.IRREGULAR;
      }
    }
    return numbers;
  }

  /** Vector form of {@link #evaluateTime}, with errors as in {@link #evaluateNumberVector}. */
  long[] evaluateTimeVector(RecordBatch batch, RowSelection rows) {
    if (isPlainField()) {
      return evaluateVector(batch, rows).toTimes(rows);
    }
    long[] instants = getLongVector();
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      batch.moveTo(row);
      try {
        long time = evaluateTime();
        instants[row] = time == NO_TIME ? Vector.MISSING : time;
      } catch (RuntimeException | StackOverflowError e) {
        instants[row] = Vector.IRREGULAR;
      }
    }
    return instants;
  }

  final long[] getLongVector() {
    longVector = longVector.length == 0 ? new long[RowSelection.MAX_ROWS] : longVector;
    return longVector;
  }

  /** Returns whether {@link #evaluateVector} can be converted directly to numbers and times. */
  protected boolean isPlainField() {
    return false;
  }

  /** Vector form of {@link #evaluateBoolean}: removes false rows, and fails those that throw. */
  public void filterRows(RecordBatch batch, RowSelection rows) {
    int retainedCount = 0;
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      rows.rows[retainedCount] = row;
      retainedCount += evaluateBooleanAt(batch, row) ? 1 : 0;
    }
    rows.count = retainedCount;
  }

  /** Evaluates {@code row} as a condition. If that throws, fails the row and returns false. */
  final boolean evaluateBooleanAt(RecordBatch batch, int row) {
    batch.moveTo(row);
    try {
      return evaluateBoolean();
    } catch (RuntimeException | StackOverflowError e) {
      batch.fail(row, e);
      return false;
    }
  }

  final Times getTimes() {
    if (times == null) {
      times = new Times();
    }
    return times;
  }
}
