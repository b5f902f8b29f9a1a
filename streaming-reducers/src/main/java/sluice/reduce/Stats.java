package sluice.reduce;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.Option;
import sluice.exec.aggregate.Accumulator;
import sluice.exec.aggregate.CountAccumulator;
import sluice.plan.schema.ColumnOptions;
import sluice.plan.schema.StageInput;
import sluice.reduce.base.NumberReducer;
import sluice.reduce.base.ValueColumn;
import sluice.reduce.distinct.DistinctSketches;
import sluice.reduce.distinct.DistinctStates;
import sluice.reduce.stats.ColumnStats;
import sluice.reduce.stats.ColumnSummary;
import sluice.reduce.stats.ExactQuantiles;
import sluice.reduce.stats.Moments;
import sluice.reduce.stats.Moments.Part;
import sluice.reduce.stats.NullWordPolicy;
import sluice.reduce.stats.QuantileSketches;
import sluice.reduce.stats.Quantiles;
import sluice.reduce.stats.Statistic;
import sluice.reduce.stats.StatsStates;
import sluice.types.schema.Schema;

/** Computes several statistics of each key's values in one pass. */
public final class Stats extends NumberReducer {
  private final Option listOption =
      operand("LIST", "any of " + Statistic.CHOICES + "; each may name a column, as in sum(2)");
  private final Option approx =
      flag("approx", "estimate median, pNN and distinct within about 1%, in a few KB a key");
  private final List<Statistic> statistics = new ArrayList<>();

  /** The summaries that the columns need; empty if no statistic names a column. */
  private List<ColumnSummary> summaries = List.of();

  private boolean needsQuantiles;

  public Stats() {
    super(
        """
        Writes a column for each statistic of a key's values. stddev is that of a sample.
        Columns count from the line's start. If any statistic names one, a bare count counts records.\
        """,
        "sluice log --key path --value bytes,host access.log | sluice stats 'count,p99(2),distinct(3)'");
  }

  public static void main(String[] args) {
    new Stats().run(args);
  }

  @Override
  public void resolveColumnNames(ColumnOptions options) {
    if (requireNonNullElse(options.getValue("LIST"), "").contains("(")) {
      options.rewriteValues(
          "LIST",
          text ->
              Stream.of(text.split(",", -1))
                  .map(entry -> Statistic.Syntax.of(entry).resolveColumnName(options))
                  .collect(Collectors.joining(",")));
    }
  }

  @Override
  protected void readOptions() {
    boolean hasColumnArgument = false;
    for (String entry : listOption.valueOr("").split(",", -1)) {
      try {
        Statistic statistic = Statistic.parse(entry);
        statistics.add(statistic);
        hasColumnArgument |= statistic.column() > 0;
        needsQuantiles |= statistic.kind() == Statistic.Kind.QUANTILE;
      } catch (IllegalArgumentException e) {
        throw listOption.invalid(String.valueOf(e.getMessage()));
      }
    }
    for (Statistic statistic : statistics) {
      boolean needsColumn =
          statistic.kind() == Statistic.Kind.DISTINCT
              || (hasColumnArgument && statistic.kind() != Statistic.Kind.COUNT);
      if (needsColumn && statistic.column() == 0) {
        throw listOption.invalid(
            "Give " + statistic.function() + " its column, as in " + statistic.function() + "(2).");
      }
    }
    for (Statistic statistic : statistics) {
      if (statistic.kind() == Statistic.Kind.COUNT
          && statistic.asText()
          && hasCount(statistic.column(), /* asText= */ false)) {
        throw listOption.invalid(
            "Count column "
                + statistic.column()
                + " either with :text or without it. For both, select it twice.");
      }
    }
    summaries = hasColumnArgument ? ColumnSummary.listRequired(statistics) : summaries;
  }

  @Override
  public void validateInput(StageInput input) {
    for (ColumnSummary summary : summaries) {
      ValueColumn.validateColumn(listOption, summary.column(), input);
    }
  }

  @Override
  public boolean usesUnnamedColumns() {
    return summaries.isEmpty();
  }

  @Override
  public Schema getOutputSchema(StageInput input) {
    return input
        .getKeySchema()
        .concat(
            Schema.of(
                statistics.stream()
                    .map(statistic ->
                        statistic.getResultColumn(input.getSchema(), input.keyColumnCount()))
                    .toList()));
  }

  @Override
  public String stateVariant() {
    if (summaries.isEmpty()) {
      return !needsQuantiles ? "" : approx.isSet() ? "approx" : "exact";
    }
    boolean isApproximate =
        approx.isSet() && summaries.stream().anyMatch(ColumnSummary::supportsApproximation);
    return summaries.stream().map(ColumnSummary::toVariant).collect(Collectors.joining(","))
        + (isApproximate ? ",approx" : "");
  }

  @Override
  public Accumulator createStates() {
    if (summaries.isEmpty()) {
      return newSummaryStates(
          0, needsQuantiles ? ColumnSummary.Kind.QUANTILES : ColumnSummary.Kind.MOMENTS);
    }
    List<ColumnStats.Summary> summaryStates = new ArrayList<>();
    for (ColumnSummary summary : summaries) {
      ValueColumn column =
          new ValueColumn(listOption, "stats", summary.column(), context().keyColumns());
      summaryStates.add(
          new ColumnStats.Summary(
              column,
              newSummaryStates(summary.column(), summary.kind()),
              getNullWordPolicy(summary)));
    }
    List<ColumnStats.Result> results = new ArrayList<>();
    for (Statistic statistic : statistics) {
      int index = Collections.binarySearch(summaries, ColumnSummary.of(statistic, statistics));
      results.add(
          new ColumnStats.Result(statistic, index < 0 ? null : summaryStates.get(index).states()));
    }
    return new ColumnStats(summaryStates, results, getEmptyValueCounter());
  }

  private boolean hasCount(int column, boolean asText) {
    for (Statistic statistic : statistics) {
      if (statistic.kind() == Statistic.Kind.COUNT
          && statistic.column() == column
          && statistic.asText() == asText) {
        return true;
      }
    }
    return false;
  }

  private NullWordPolicy getNullWordPolicy(ColumnSummary summary) {
    if (summary.kind() != ColumnSummary.Kind.COUNT
        || hasCount(summary.column(), /* asText= */ true)) {
      return NullWordPolicy.KEEP;
    }
    for (ColumnSummary other : summaries) {
      if (other.column() == summary.column() && other.kind().readsNumbers()) {
        return NullWordPolicy.SKIP;
      }
    }
    return NullWordPolicy.REJECT;
  }

  private Accumulator newSummaryStates(int column, ColumnSummary.Kind kind) {
    if (kind.readsNumbers()) {
      return new StatsStates(
          getEmptyValueCounter(),
          hasDecimalComma(),
          statistics,
          new Moments(/* sumOnly= */ kind == ColumnSummary.Kind.SUM, listUsedMoments(column)),
          kind == ColumnSummary.Kind.QUANTILES ? newQuantiles() : null);
    }
    if (kind == ColumnSummary.Kind.COUNT) {
      return new CountAccumulator();
    }
    return approx.isSet()
        ? new DistinctSketches(getEmptyValueCounter())
        : new DistinctStates(
            context(), getEmptyValueCounter(), /* countOnly= */ true, getListBudget());
  }

  /** Returns the moments that the statistics of {@code column} are computed from. */
  private Set<Part> listUsedMoments(int column) {
    Set<Part> parts = new HashSet<>();
    for (Statistic statistic : statistics) {
      if (statistic.column() == column) {
        parts.addAll(statistic.listMoments(approx.isSet()));
      }
    }
    return parts;
  }

  private Quantiles newQuantiles() {
    return approx.isSet() ? new QuantileSketches() : new ExactQuantiles(context(), getListBudget());
  }
}
