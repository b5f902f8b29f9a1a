package sluice.format.log;

import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Backslashes;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.format.ColumnNumber;
import sluice.format.FieldReader;
import sluice.format.JsonConvertible;
import sluice.format.LineFormat;
import sluice.format.RawField;
import sluice.format.RecordStart;
import sluice.format.delimited.DelimitedFormat;
import sluice.io.Input;
import sluice.types.number.Decimal;
import sluice.types.schema.Column;
import sluice.types.schema.DataType;
import sluice.types.time.LogTimes;
import sluice.types.time.Times;

/** What all logs share: where a record's text comes from, the fields of its time, and errors. */
abstract class LogLineFormat implements LineFormat {
  static final List<String> TIME_NAMES = List.of("time", "epoch", "date", "hour");
  static final String TRUNCATION_ADVICE =
      "A server that stops, or a log that is rotated, can leave half a line.";
  static final Bytes EMPTY = new Slice();

  /** The text of the current record. At least 16 bytes of its array follow it. */
  final Slice line = new Slice();

  final LogTimes logTimes = new LogTimes();

  /** The record's time in microseconds since 1970, or {@link Times#INVALID} if it has none. */
  long time;

  /** Whether a field of {@link #time} is selected. */
  boolean needsTime;

  private @Nullable RecordStart recordStart;
  private final DelimitedFormat columns =
      new DelimitedFormat("\t", /* hasBackslashEscapes= */ false);
  private @Nullable FieldReader column;
  private final Buffer decoded = new Buffer();
  private final Buffer escaped = new Buffer();

  /** Parses a {@link #line} that is not blank, and returns whether it is a record. */
  abstract boolean parseRecord();

  /** Returns the advice for a line that does not match the format. */
  abstract String getAdvice();

  /** Reads records of several lines. */
  final void setRecordStart(RecordStart start) {
    recordStart = start;
  }

  /** Reads each record from the tab-separated column with the number {@code selector}. */
  final void setColumn(String selector) {
    if (ColumnNumber.parseOrThrow(selector).isMultiColumn()) {
      throw new IllegalArgumentException("Give the number of one column, from 1.");
    }
    column = columns.selectField(selector, /* singleCell= */ true);
  }

  @Override
  public final @Nullable RecordStart getRecordStart() {
    return recordStart;
  }

  @Override
  public void indexBlock(Bytes block) {
    if (column != null) {
      columns.indexBlock(block);
    }
  }

  @Override
  public final boolean parseLine(Bytes next) {
    if (column == null) {
      copyBounds(next, line);
    } else if (columns.parseLine(next)) {
      readColumn(column);
    } else {
      return false;
    }
    return skipSpaces(line.from()) < line.to() && parseRecord();
  }

  /** Sets {@link #line} to the column's text, without the line end that Docker leaves in it. */
  private void readColumn(FieldReader reader) {
    Bytes text = Escapes.unescape(reader.readCells(), decoded);
    int to = text.to();
    while (to > text.from() && Scan.isLineEnd(text.array()[to - 1])) {
      to--;
    }
    line.set(text.array(), text.from(), to);
  }

  @Override
  public final Bytes formatRecord(Bytes text) {
    return recordStart == null && column == null ? text : Escapes.escape(line, escaped);
  }

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    String name = selector.toLowerCase(Locale.ROOT);
    needsTime |= TIME_NAMES.contains(name);
    Buffer digits = new Buffer();
    return switch (name) {
      case "0" -> new RawField(line);
      case "time" -> createTimeReader(Times.Unit.FRACTION);
      case "date" -> createTimeReader(Times.Unit.DAY);
      case "hour" -> createTimeReader(Times.Unit.HOUR);
      case "epoch" ->
          () ->
              time == Times.INVALID
                  ? EMPTY
                  : digits.clear().appendNumber(Math.floorDiv(time, Times.SECOND));
      default -> throw newUnknownFieldException();
    };
  }

  private FieldReader createTimeReader(Times.Unit unit) {
    Times formatter = new Times();
    return () -> time == Times.INVALID ? EMPTY : formatter.format(time, unit);
  }

  /** Returns a reader of the number in the view {@code text}, where a dash is a missing value. */
  final FieldReader createNumberReader(String name, Bytes text) {
    Decimal number = new Decimal();
    return () -> {
      if (text.isEmpty() || isDash(text)) {
        return EMPTY;
      }
      if (!number.parsePlain(text.array(), text.from(), text.to())) {
        throw new BadRecordException(
            "expected a number for " + name + ", but found " + Messages.quote(text), getAdvice());
      }
      return text;
    };
  }

  @Override
  public Column.Type getFieldType(String selector, List<Input> files) {
    return switch (selector.toLowerCase(Locale.ROOT)) {
      case "0" -> Column.Type.TEXT;
      case "epoch" -> Column.Type.STORED_NUMBER;
      case "time", "hour" -> Column.Type.TIME;
      case "date" -> Column.Type.DATE;
      default -> Column.Type.UNKNOWN;
    };
  }

  @Override
  public final DataType getFieldDataType(String selector, List<Input> files) {
    Column.Type type = getFieldType(selector, files);
    // Durations are the only numbers that may have a fraction.
    return type == Column.Type.STORED_NUMBER && !selector.toLowerCase(Locale.ROOT).contains("time")
        ? DataType.INT64
        : DataType.of(type);
  }

  @Override
  public final List<String> listFixedColumns() {
    return this instanceof JsonConvertible
        ? List.of()
        : getFieldNames().stream().filter(name -> !isRedundant(name)).toList();
  }

  /** Returns whether other fields have the content of the field {@code name}. */
  boolean isRedundant(String name) {
    return TIME_NAMES.indexOf(name) > 0;
  }

  @Override
  public BooleanSupplier createFieldProbe(String name) {
    boolean isKnown = getFieldNames().contains(name);
    return () -> isKnown;
  }

  final IllegalArgumentException newUnknownFieldException() {
    return new IllegalArgumentException(
        "The fields of this log are "
            + Messages.toPrintable(String.join(", ", getFieldNames()))
            + ".");
  }

  final int indexOf(char character, int from) {
    // Two words at once, as most tokens then take one step and no exit is mispredicted.
    byte[] array = line.array();
    int to = line.to();
    for (int index = from; index < to; index += 2 * Long.BYTES) {
      long first = Scan.markFirst(Scan.getWordUnchecked(array, index), character);
      long second = Scan.markFirst(Scan.getWordUnchecked(array, index + Long.BYTES), character);
      if ((first | second) != 0) {
        return Math.min(index + Scan.findFirstMark(first, second), to);
      }
    }
    return to;
  }

  /** Returns whether {@link #line} has {@code character} at {@code index}. */
  final boolean isAt(char character, int index) {
    return index < line.to() && line.array()[index] == character;
  }

  final int skipSpaces(int from) {
    return isAt(' ', from) ? skipSpacesAfter(from) : from;
  }

  /** Returns the index of the next token after the space at {@code index}, or the line's end. */
  private int skipSpacesAfter(int index) {
    // Fields are nearly always one space apart, and a compiled loop is slow to start.
    byte[] array = line.array();
    return index + 1 >= line.to() || array[index + 1] == ' '
        ? Scan.skipSpaces(array, index, line.to())
        : index + 1;
  }

  /** Points {@code token} at the text up to the next space, and returns the next token's index. */
  final int readToken(int start, Slice token) {
    return skipSpacesAfter(token.set(line.array(), start, indexOf(' ', start)).to());
  }

  /** Returns the index of the first unescaped quote after {@code start}, or the line's end. */
  final int findClosingQuote(int start) {
    byte[] array = line.array();
    int end = start;
    do {
      end = indexOf('"', end + 1);
    } while (end < line.to() && array[end - 1] == '\\' && Backslashes.isEscaped(array, start, end));
    return end;
  }

  static void copyBounds(Bytes text, Slice into) {
    into.set(text.array(), text.from(), text.to());
  }

  static boolean isDash(Bytes token) {
    return token.length() == 1 && token.array()[token.from()] == '-';
  }

  final BadRecordException newExpectedException(String expected, int index) {
    return new BadRecordException(
        "expected "
            + expected
            + ", but found "
            + (index == line.to() ? "the line's end" : quoteFrom(index)),
        getAdvice());
  }

  /** Returns the error for a line that ends within the value that starts at {@code start}. */
  final BadRecordException newTruncatedException(String description, int start) {
    return new BadRecordException(
        "the line is truncated inside " + description + ": " + quoteFrom(start), TRUNCATION_ADVICE);
  }

  private String quoteFrom(int index) {
    return Messages.quote(new Slice().set(line.array(), index, line.to()));
  }
}
