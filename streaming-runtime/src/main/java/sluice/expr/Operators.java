package sluice.expr;

import org.jspecify.annotations.Nullable;
import sluice.types.number.Arithmetic;
import sluice.types.number.Decimal;
import sluice.types.number.PackedDecimals;
import sluice.types.text.RegexMatcher;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.Vector;

/** The arithmetic and logical operators. */
final class Operators {
  private Operators() {}

  /** Returns {@code left operator right}, where {@code operator} is one of {@code + - * / %}. */
  static Expression createArithmetic(char operator, Expression left, Expression right) {
    return new NumberExpression() {
      @Override
      public @Nullable Decimal evaluateNumber() {
        Decimal a = left.evaluateNumber();
        Decimal b = right.evaluateNumber();
        if (a == null || b == null) {
          return null;
        }
        return switch (operator) {
          case '*' -> result.setProduct(a, b);
          case '+' -> Arithmetic.add(a, b, result);
          case '-' -> Arithmetic.subtract(a, b, result);
          case '/' -> b.signum() == 0 ? null : Arithmetic.divide(a, b, result);
          default -> b.signum() == 0 ? null : Arithmetic.computeRemainder(a, b, result);
        };
      }

      @Override
      long[] evaluateNumberVector(RecordBatch batch, RowSelection rows) {
        if (operator == '/' || operator == '%') {
          return super.evaluateNumberVector(batch, rows);
        }
        long[] a = left.evaluateNumberVector(batch, rows);
        long[] b = right.evaluateNumberVector(batch, rows);
        return operator == '*'
            ? multiplyAll(a, b, rows, getLongVector())
            : addAll(a, b, operator == '+' ? 1 : -1, rows, getLongVector());
      }
    };
  }

  private static long[] multiplyAll(long[] left, long[] right, RowSelection rows, long[] out) {
    int[] indexes = rows.rows;
    for (int i = 0, count = rows.count; i < count; i++) {
      int row = indexes[i];
      out[row] = toCell(PackedDecimals.multiply(left[row], right[row]), left[row], right[row]);
    }
    return out;
  }

  private static long[] addAll(
      long[] left, long[] right, int rightSign, RowSelection rows, long[] out) {
    int[] indexes = rows.rows;
    for (int i = 0, count = rows.count; i < count; i++) {
      int row = indexes[i];
      out[row] =
          toCell(PackedDecimals.add(left[row], right[row], rightSign), left[row], right[row]);
    }
    return out;
  }

  /** Returns the cell for the {@code result} of an operation on {@code left} and {@code right}. */
  private static long toCell(long result, long left, long right) {
    // The minimum is irregular if either operand is, and otherwise missing if either is.
    return result == PackedDecimals.OVERFLOW && Math.min(left, right) == Vector.MISSING
        ? Vector.MISSING
        : result;
  }

  static Expression createAnd(Expression left, Expression right) {
    return new BooleanExpression() {
      @Override
      boolean evaluateBoolean() {
        return left.evaluateBoolean() && right.evaluateBoolean();
      }

      @Override
      public void filterRows(RecordBatch batch, RowSelection rows) {
        left.filterRows(batch, rows);
        right.filterRows(batch, rows);
      }

      @Override
      public boolean mayBeTrue() {
        return left.mayBeTrue() && right.mayBeTrue();
      }
    };
  }

  static Expression createOr(Expression left, Expression right) {
    Expression equivalent = createNot(createAnd(createNot(left), createNot(right)));
    return new BooleanExpression() {
      @Override
      boolean evaluateBoolean() {
        return left.evaluateBoolean() || right.evaluateBoolean();
      }

      @Override
      public void filterRows(RecordBatch batch, RowSelection rows) {
        equivalent.filterRows(batch, rows);
      }

      @Override
      public boolean mayBeTrue() {
        return left.mayBeTrue() || right.mayBeTrue();
      }
    };
  }

  static Expression createNot(Expression operand) {
    return new BooleanExpression() {
      private @Nullable RowSelection trueRows;

      @Override
      boolean evaluateBoolean() {
        return !operand.evaluateBoolean();
      }

      // A row that throws in the operand stays selected, but its error is still reported.
      @Override
      public void filterRows(RecordBatch batch, RowSelection rows) {
        trueRows = trueRows == null ? new RowSelection() : trueRows;
        operand.filterRows(batch, trueRows.copyFrom(rows));
        rows.removeAll(trueRows);
      }
    };
  }

  /**
   * Returns {@code operand ~ pattern}, or {@code !~} if {@code negated}. A missing operand is
   * searched as the empty text.
   */
  static Expression createSearch(Expression operand, RegexMatcher pattern, boolean negated) {
    return new BooleanExpression() {
      @Override
      boolean evaluateBoolean() {
        return (pattern.reset(operand.evaluateText()) && pattern.find()) != negated;
      }
    };
  }
}
