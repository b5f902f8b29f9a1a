package sluice.expr;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.error.Numbers;
import sluice.types.number.Arithmetic;
import sluice.types.number.Decimal;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.Vector;

/** The casts. A missing value stays missing, and a value that does not fit is a bad record. */
final class Casts {
  private static final int MAX_PRECISION = 38;

  private static final Bytes TRUE = Bytes.of("true");
  private static final Bytes FALSE = Bytes.of("false");

  private Casts() {}

  static Expression createText(CallArguments args) {
    Expression operand = args.get(0);
    return new TextExpression(Expression.ResultType.TEXT, args.decimalComma) {
      @Override
      public Bytes evaluateText() {
        return operand.evaluateText();
      }

      @Override
      public Vector evaluateVector(RecordBatch batch, RowSelection rows) {
        return operand.evaluateVector(batch, rows);
      }
    };
  }

  static Expression createInteger(CallArguments args) {
    Expression operand = args.get(0);
    return new NumberExpression(operand) {
      @Override
      public @Nullable Decimal evaluateNumber() {
        Decimal number = operand.evaluateNumber();
        try {
          return number == null ? null : result.set(number.toBigDecimal().longValueExact());
        } catch (ArithmeticException e) {
          throw newCastException(
              operand,
              "integer",
              "An integer is a whole number of 64 bits. Apply round first, or cast to decimal.");
        }
      }

      @Override
      long[] evaluateNumberVector(RecordBatch batch, RowSelection rows) {
        long[] operands = operand.evaluateNumberVector(batch, rows);
        long[] numbers = getLongVector();
        for (int i = 0; i < rows.count; i++) {
          long packed = operands[rows.rows[i]];
          boolean hasFraction = packed > Vector.MISSING && Decimal.getScale(packed) != 0;
          numbers[rows.rows[i]] = hasFraction ? Vector.IRREGULAR : packed;
        }
        return numbers;
      }
    };
  }

  /** Returns {@code decimal(x, P, S)}, which rounds half away from zero to S fraction digits. */
  static Expression createDecimal(CallArguments args) {
    Expression operand = args.get(0);
    int precision = args.parseConstant(1, text -> parseDigitCount(text, 1, MAX_PRECISION));
    int scale = args.parseConstant(2, text -> parseDigitCount(text, 0, precision));
    BigDecimal limit = BigDecimal.TEN.pow(precision - scale);
    long[] unscaledLimits = new long[Decimal.COMPACT_DIGITS + 1];
    for (int operandScale = 0;
        operandScale <= Math.min(scale, Decimal.COMPACT_DIGITS);
        operandScale++) {
      unscaledLimits[operandScale] =
          BigInteger.TEN
              .pow(Math.min(precision - scale + operandScale, Decimal.COMPACT_DIGITS))
              .longValue();
    }
    Decimal upperLimit = new Decimal().set(limit);
    Decimal lowerLimit = new Decimal().set(limit.negate());
    return new NumberExpression(operand) {
      @Override
      public @Nullable Decimal evaluateNumber() {
        Decimal number = operand.evaluateNumber();
        if (number == null) {
          return null;
        }
        Decimal rounded = Arithmetic.round(number, scale, RoundingMode.HALF_UP, result);
        if (rounded.compare(upperLimit) >= 0 || rounded.compare(lowerLimit) <= 0) {
          throw newCastException(
              operand,
              "decimal(" + precision + "," + scale + ")",
              "That type has " + (precision - scale) + " integer digits. Raise its precision.");
        }
        return rounded;
      }

      @Override
      long[] evaluateNumberVector(RecordBatch batch, RowSelection rows) {
        return retainNumbers(
            operand.evaluateNumberVector(batch, rows), rows, unscaledLimits, getLongVector());
      }
    };
  }

  /**
   * Copies to {@code results} the packed {@code operands} that a cast leaves unchanged, and makes
   * the others irregular.
   *
   * @param unscaledLimits for each scale, the smallest unscaled magnitude that needs scalar code
   */
  private static long[] retainNumbers(
      long[] operands, RowSelection rows, long[] unscaledLimits, long[] results) {
    for (int i = 0; i < rows.count; i++) {
      long packed = operands[rows.rows[i]];
      boolean isUnchanged =
          packed <= Vector.MISSING
              || Math.abs(Decimal.getUnscaled(packed)) < unscaledLimits[Decimal.getScale(packed)];
      results[rows.rows[i]] = isUnchanged ? packed : Vector.IRREGULAR;
    }
    return results;
  }

  private static int parseDigitCount(String text, int min, int max) {
    long count = Numbers.parseNonNegative(text.strip());
    if (count < min || count > max) {
      throw new IllegalArgumentException(
          "Give a digit count from %d to %d, as in price:decimal(10,2).".formatted(min, max));
    }
    return (int) count;
  }

  static Expression createDouble(CallArguments args) {
    long[] unscaledLimits = new long[Decimal.COMPACT_DIGITS + 1];
    Arrays.fill(unscaledLimits, Decimal.EXACT_DOUBLE_LIMIT);
    Expression operand = args.get(0);
    return new NumberExpression(operand) {
      @Override
      public @Nullable Decimal evaluateNumber() {
        Decimal number = operand.evaluateNumber();
        if (number == null) {
          return null;
        }
        double value = number.toDouble();
        if (Double.isInfinite(value)) {
          throw newCastException(operand, "double", "The largest double is about 1.8e308.");
        }
        return Arithmetic.of(value, result);
      }

      @Override
      long[] evaluateNumberVector(RecordBatch batch, RowSelection rows) {
        return retainNumbers(
            operand.evaluateNumberVector(batch, rows), rows, unscaledLimits, getLongVector());
      }
    };
  }

  /**
   * Returns a condition whose text is {@code true} or {@code false}, and whose number is 1 or 0.
   */
  static Expression createBoolean(CallArguments args) {
    Expression operand = args.get(0);
    Decimal number = new Decimal();
    return new Expression(Expression.ResultType.BOOLEAN) {
      @Override
      public Bytes evaluateText() {
        Bytes text = operand.evaluateText();
        if (text.contentEquals(TRUE) || text.contentEquals(FALSE)) {
          return text;
        }
        if (Decimal.isMissing(text)) {
          return MISSING;
        }
        return switch (text.toString().strip().toLowerCase(Locale.ROOT)) {
          case "true", "t", "yes", "y", "1" -> TRUE;
          case "false", "f", "no", "n", "0" -> FALSE;
          default ->
              throw newCastException(
                  operand,
                  "boolean",
                  "A boolean is true, t, yes, y or 1, or false, f, no, n or 0.");
        };
      }

      @Override
      public @Nullable Decimal evaluateNumber() {
        Bytes text = evaluateText();
        return text.isEmpty() ? null : number.set(text.contentEquals(TRUE) ? 1 : 0);
      }

      @Override
      boolean evaluateBoolean() {
        return evaluateText().contentEquals(TRUE);
      }
    };
  }

  private static BadRecordException newCastException(
      Expression operand, String type, String advice) {
    return new BadRecordException(
        Messages.quote(operand.evaluateText()) + " does not fit the type " + type, advice);
  }
}
