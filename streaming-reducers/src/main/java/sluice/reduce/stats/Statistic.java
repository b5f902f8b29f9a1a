package sluice.reduce.stats;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.error.Numbers;
import sluice.format.ColumnNumber;
import sluice.plan.schema.ColumnOptions;
import sluice.reduce.stats.Moments.Part;
import sluice.types.schema.Column;
import sluice.types.schema.Schema;

/**
 * One output column of {@code stats}.
 *
 * @param function its name as specified, in lower case
 * @param fraction for a quantile, from 0 to 1; otherwise null, as BigDecimal's class takes 20 ms to
 *     initialize
 * @param column the column of the input line that it reads, or 0 if it names none
 * @param alias the name after {@code as}
 * @param asText whether the column has {@code :text}, so that a word such as NA is a value
 */
public record Statistic(
    Kind kind,
    String function,
    @Nullable BigDecimal fraction,
    int column,
    @Nullable String alias,
    boolean asText) {
  private static final String TEXT_SUFFIX = ":text";
  public static final String CHOICES =
      "count, sum, mean, min, max, stddev, median, pNN and distinct";

  public enum Kind {
    COUNT,
    SUM,
    MEAN,
    MIN,
    MAX,
    STDDEV,
    QUANTILE,
    DISTINCT
  }

  /**
   * An unresolved list entry: {@code FUNCTION(COLUMN) as NAME}, where the column and name are
   * optional.
   */
  public record Syntax(
      String function, @Nullable String column, @Nullable String alias, boolean asText) {
    public static Syntax of(String text) {
      int aliasIndex = text.indexOf(" as ", Math.max(0, text.lastIndexOf(')')));
      String call = (aliasIndex < 0 ? text : text.substring(0, aliasIndex)).strip();
      String alias = aliasIndex < 0 ? null : text.substring(aliasIndex + " as ".length()).strip();
      int parenthesisIndex = call.endsWith(")") ? call.indexOf('(') : -1;
      String column =
          parenthesisIndex < 0
              ? "*"
              : call.substring(parenthesisIndex + 1, call.length() - 1).strip();
      boolean asText = column.endsWith(TEXT_SUFFIX);
      column = asText ? column.substring(0, column.length() - TEXT_SUFFIX.length()) : column;
      return new Syntax(
          parenthesisIndex < 0 ? call : call.substring(0, parenthesisIndex).strip(),
          column.equals("*") ? null : column,
          alias,
          asText);
    }

    /** Returns the entry with its column's name replaced by the number. */
    public String resolveColumnName(ColumnOptions options) {
      return function
          + (column == null
              ? ""
              : "(" + options.resolveColumn(column) + (asText ? TEXT_SUFFIX : "") + ")")
          + (alias == null ? "" : " as " + alias);
    }
  }

  /**
   * Parses an entry whose column is a number.
   *
   * @throws IllegalArgumentException with advice as its message, if it is malformed
   */
  public static Statistic parse(String text) {
    Syntax syntax = Syntax.of(text);
    long column = syntax.column == null ? 0 : Numbers.parseNonNegative(syntax.column);
    if (syntax.column != null && (column < 1 || column > ColumnNumber.MAX)) {
      throw new IllegalArgumentException(
          "Count the columns from 1, at the line's start, as in sum(2).");
    }
    String name = syntax.function.toLowerCase(Locale.ROOT);
    if (syntax.asText && (column == 0 || !(name.equals("count") || name.equals("distinct")))) {
      throw new IllegalArgumentException(
          "Only count and distinct take :text, as in count(2:text).");
    }
    String percentile = name.equals("median") ? "p50" : name;
    if (percentile.matches("p(100|\\d\\d?(\\.\\d{1,9})?)")) {
      BigDecimal fraction = new BigDecimal(percentile.substring(1)).movePointLeft(2);
      return new Statistic(
          Kind.QUANTILE, name, fraction, (int) column, syntax.alias, syntax.asText);
    }
    for (Kind kind : Kind.values()) {
      if (kind != Kind.QUANTILE && kind.name().equalsIgnoreCase(name)) {
        return new Statistic(kind, name, null, (int) column, syntax.alias, syntax.asText);
      }
    }
    throw new IllegalArgumentException(
        "List any of " + CHOICES + ", joined by commas; NN is from 0 to 100.");
  }

  /** Returns the moments that this statistic reads. Those of the sum include the count. */
  public List<Part> listMoments(boolean isApproximate) {
    return switch (kind) {
      case MIN -> List.of(Part.MIN);
      case MAX -> List.of(Part.MAX);
      case STDDEV -> List.of(Part.SUM, Part.SQUARES);
      case QUANTILE -> isApproximate ? List.of(Part.SUM, Part.MIN, Part.MAX) : List.of(Part.SUM);
      case COUNT, SUM, MEAN, DISTINCT -> List.of(Part.SUM);
    };
  }

  /** Returns this statistic's output column for the schema {@code input}. */
  public Column getResultColumn(Schema input, int keyColumns) {
    if (alias != null) {
      Column source = input.get(column > 0 ? column : keyColumns + 1);
      return Column.of(alias).toPath().withTypesOf(source.toAggregate(function, column));
    }
    if (column > 0) {
      return input.get(column).toAggregate(function, column);
    }
    return kind == Kind.COUNT
        ? Column.COUNT
        : input.get(keyColumns + 1).toAggregate(function, 0).withName(function);
  }
}
