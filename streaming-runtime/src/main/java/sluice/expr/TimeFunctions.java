package sluice.expr;

import java.math.RoundingMode;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.types.number.Arithmetic;
import sluice.types.number.Decimal;
import sluice.types.time.TimePattern;
import sluice.types.time.TimePattern.Disambiguation;
import sluice.types.time.Times;
import sluice.types.time.ZoneConverter;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.Vector;

/** The functions that parse times, and those that truncate them to a minute or a longer unit. */
final class TimeFunctions {
  /** The spreadsheet serial number of 1970-01-01. */
  private static final long EXCEL_EPOCH = 25_569;

  /** Excel counts a 29 February 1900, so the days before this one are off by one. */
  private static final long FIRST_EXCEL_DAY = 61;

  private TimeFunctions() {}

  static Expression createTime(CallArguments args) {
    Expression operand = args.get(0);
    if (!args.has(1)) {
      return new TimeExpression(Times.Unit.FRACTION) {
        @Override
        long evaluateTime() {
          return readInstant(operand);
        }

        @Override
        Expression getUnchangedOperand() {
          return operand;
        }

        @Override
        boolean isDate() {
          return isDateResult(operand);
        }
      };
    }
    ZoneId zone = args.has(2) ? args.parseConstant(2, ZoneConverter::parseZoneId) : null;
    Disambiguation disambiguation =
        args.has(3)
            ? args.parseConstant(3, TimeFunctions::parseDisambiguation)
            : Disambiguation.REJECT;
    TimePattern pattern =
        args.parseConstant(1, text -> new TimePattern(text, zone, disambiguation));
    return new TimeExpression(Times.Unit.FRACTION) {
      @Override
      long evaluateTime() {
        return pattern.parse(operand.evaluateText());
      }

      @Override
      boolean isDate() {
        return pattern.isDate();
      }
    };
  }

  private static Disambiguation parseDisambiguation(String name) {
    return switch (name) {
      case "earlier" -> Disambiguation.EARLIER;
      case "later" -> Disambiguation.LATER;
      default ->
          throw new IllegalArgumentException(
              "Write earlier or later, for a local time that a change of offset repeats or skips.");
    };
  }

  /** Returns a node that reads a count of 10^-{@code unitScale} seconds since 1970. */
  static Expression createEpochReader(CallArguments args, int unitScale) {
    Expression operand = args.requireNumber(0);
    return new TimeExpression(Times.Unit.FRACTION) {
      @Override
      long evaluateTime() {
        Decimal count = operand.evaluateNumber();
        return count == null ? NO_TIME : getTimes().ofEpoch(count, unitScale);
      }
    };
  }

  static Expression createExcel(CallArguments args) {
    Expression operand = args.requireNumber(0);
    Decimal firstDay = new Decimal().set(FIRST_EXCEL_DAY);
    Decimal epoch = new Decimal().set(EXCEL_EPOCH);
    Decimal secondsPerDay = new Decimal().set(Times.DAY / Times.SECOND);
    Decimal seconds = new Decimal();
    return new TimeExpression(Times.Unit.FRACTION) {
      private boolean isWholeDay;

      @Override
      boolean isDate() {
        return isWholeDay;
      }

      @Override
      long evaluateTime() {
        Decimal days = operand.evaluateNumber();
        if (days == null) {
          return NO_TIME;
        }
        if (days.compare(firstDay) < 0) {
          throw new BadRecordException(
              Messages.quote(operand.evaluateText())
                  + " is before March 1900 as a spreadsheet's day",
              "Spreadsheets disagree on those days. Check that this column contains dates.");
        }
        isWholeDay = days.toLongOrDefault(-1) >= 0;
        seconds.setProduct(Arithmetic.subtract(days, epoch, seconds), secondsPerDay);
        // The fraction of a day is stored inexactly, so 09:00 may be slightly earlier.
        return getTimes().ofSeconds(Arithmetic.round(seconds, 0, RoundingMode.HALF_UP, seconds));
      }
    };
  }

  /** Returns {@code epoch(x)}. It reads any number as epoch seconds, even a possible year. */
  static Expression createEpoch(CallArguments args) {
    Expression operand = args.get(0);
    return new NumberExpression() {
      @Override
      long evaluateTime() {
        Expression source = getSource(operand);
        Decimal seconds = source instanceof TimeExpression ? null : source.tryEvaluateNumber();
        return seconds == null ? readInstant(source) : getTimes().ofSeconds(seconds);
      }

      @Override
      public @Nullable Decimal evaluateNumber() {
        long time = evaluateTime();
        return time == NO_TIME ? null : Times.toSeconds(time, result);
      }
    };
  }

  /** Returns a node for the start of the minute, hour or day, in the call's zone. */
  static Expression createTruncation(CallArguments args, Times.Unit unit) {
    ZonedOperand zoned = new ZonedOperand(args);
    long unitMicros =
        unit == Times.Unit.DAY ? Times.DAY : unit == Times.Unit.HOUR ? Times.HOUR : Times.MINUTE;
    return new TimeExpression(unit) {
      @Override
      long evaluateTime() {
        long time = zoned.evaluateLocalTime();
        return time == NO_TIME ? NO_TIME : time - Math.floorMod(time, unitMicros);
      }

      @Override
      boolean isDate() {
        return unit == Times.Unit.DAY || isDateResult(zoned.operand);
      }

      @Override
      @Nullable Expression getUnchangedOperand() {
        return args.has(1) ? null : zoned.operand;
      }

      @Override
      long evaluateInstant() {
        long time = evaluateTime();
        return time == NO_TIME || unit == Times.Unit.DAY ? time : time - zoned.offsetMicros;
      }
    };
  }

  static Expression createPeriod(CallArguments args, Times.Unit unit) {
    ZonedOperand zoned = new ZonedOperand(args);
    return new TextExpression(Expression.ResultType.PERIOD, args.decimalComma) {
      @Override
      public Bytes evaluateText() {
        long time = zoned.evaluateLocalTime();
        return time == NO_TIME ? MISSING : getTimes().format(time, unit);
      }

      @Override
      public Vector evaluateVector(RecordBatch batch, RowSelection rows) {
        return zoned.zone == null && zoned.operand.isPlainField()
            ? formatTimes(zoned.operand, unit, batch, rows)
            : evaluateCellVector(batch, rows);
      }
    };
  }

  static Expression createYear(CallArguments args) {
    ZonedOperand zoned = new ZonedOperand(args);
    return new NumberExpression() {
      @Override
      public @Nullable Decimal evaluateNumber() {
        long time = zoned.evaluateLocalTime();
        return time == NO_TIME ? null : result.set(Times.toDate(time).getYear());
      }
    };
  }

  /** Returns a node for the ISO 8601 day of the week, from 1 for Monday to 7 for Sunday. */
  static Expression createWeekday(CallArguments args) {
    ZonedOperand zoned = new ZonedOperand(args);
    return new NumberExpression() {
      @Override
      public @Nullable Decimal evaluateNumber() {
        long time = zoned.evaluateLocalTime();
        return time == NO_TIME ? null : result.set(Math.floorMod(toMondayBasedDay(time), 7) + 1);
      }
    };
  }

  /** Returns the days from Monday 1969-12-29 to {@code time}. */
  static long toMondayBasedDay(long time) {
    return Math.floorDiv(time, Times.DAY) + 3;
  }

  /** Returns the node that supplies the result of {@code operand} for the current record. */
  private static Expression getSource(Expression operand) {
    return operand instanceof ConditionalExpression choice
        ? getSource(choice.selectBranch())
        : operand;
  }

  static long readInstant(Expression operand) {
    Expression source = getSource(operand);
    return source instanceof TimeExpression time ? time.evaluateInstant() : source.evaluateTime();
  }

  /** Returns whether the time that was last read from {@code operand} is a date. */
  private static boolean isDateResult(Expression operand) {
    Expression source = getSource(operand);
    return source instanceof TimeExpression time ? time.isDate() : source.getTimes().isDate();
  }

  /** The time argument of a call, shifted by the offset of the call's zone unless it is a date. */
  private static final class ZonedOperand {
    final Expression operand;
    private final @Nullable ZoneConverter zone;

    /** The zone offset that was added to the last result. */
    long offsetMicros;

    ZonedOperand(CallArguments args) {
      this.operand = args.get(0);
      this.zone =
          args.has(1) ? new ZoneConverter(args.parseConstant(1, ZoneConverter::parseZoneId)) : null;
    }

    long evaluateLocalTime() {
      if (zone == null) {
        return operand.evaluateTime();
      }
      long instant = readInstant(operand);
      boolean isShifted = instant != Expression.NO_TIME && !isDateResult(operand);
      offsetMicros = isShifted ? zone.toLocal(instant) - instant : 0;
      return instant + offsetMicros;
    }
  }
}
