package sluice.reduce.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import sluice.Option;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Cells;
import sluice.exec.aggregate.Accumulator;
import sluice.exec.sort.SortKeys;
import sluice.format.pair.TypedCells;
import sluice.plan.schema.ColumnOptions;
import sluice.plan.schema.StageInput;
import sluice.reduce.base.NumberReducer;
import sluice.reduce.base.ValueColumn;
import sluice.reduce.rank.OrderColumn.Direction;
import sluice.types.number.Decimal;
import sluice.types.number.PackedDecimals;

/** A stock reducer that keeps the best of each key's values. */
public abstract class RankingReducer extends NumberReducer {
  private static final String INVALID_ADVICE =
      "Name the column to rank by with --by; for text, give --text, or write COLUMN:text in --by.";

  private final Option by =
      option(
          "by",
          "COLUMN,...",
          "rank whole values by these columns of the line; each may have :text, :asc or :desc");
  private final Option text = flag("text", "compare bytes, not numbers");

  /** The input line's columns to rank by; none for the first number or the whole text. */
  private List<OrderColumn> columns = List.of();

  public RankingReducer(String summary, String example) {
    super(summary, example);
  }

  @Override
  public final void resolveColumnNames(ColumnOptions options) {
    OrderColumn.resolveNames(options, "by");
  }

  @Override
  protected void readOptions() {
    columns = by.isSet() ? OrderColumn.parseList("--by", by.value()) : columns;
  }

  @Override
  public final void validateInput(StageInput input) {
    for (OrderColumn column : columns) {
      ValueColumn.validateColumn(by, column.column(), input);
    }
  }

  @Override
  public boolean usesUnnamedColumns() {
    return !by.isSet();
  }

  /** Returns whether whole values are ranked, and not each column by itself. */
  final boolean ranksValues() {
    return by.isSet() || text.isSet();
  }

  /** Returns the options that decide the ranking, each with a comma in front. */
  public final String getRankingVariant() {
    StringJoiner byVariant = new StringJoiner("+", ",by=", "").setEmptyValue("");
    for (OrderColumn column : columns) {
      byVariant.add(column.toVariant());
    }
    return byVariant + (text.isSet() ? ",text" : "") + (hasDecimalComma() ? ",decimal-comma" : "");
  }

  /** Computes each value's rank: a sort key by which the best value comes first. */
  public final class Ranking {
    private final boolean ranksWholeText = text.isSet() && !by.isSet();
    private final OrderEncoder encoder;
    final boolean largestFirst;
    private final boolean ranksNumbers;
    private final boolean isDescending;

    /** The only ranked column, if a plain number in it is ranked by its value. */
    private final @Nullable ValueColumn numberColumn;

    private final Decimal number = new Decimal();
    private final Buffer rank = new Buffer();

    public Ranking(boolean largestFirst) {
      int keyColumnCount = context().keyColumns();
      OrderColumn firstValue = new OrderColumn(keyColumnCount + 1, false, Direction.DEFAULT);
      List<OrderColumn> ranked = new ArrayList<>();
      for (OrderColumn column : by.isSet() ? columns : List.of(firstValue)) {
        ranked.add(
            new OrderColumn(column.column(), column.asText() || text.isSet(), column.direction()));
      }
      this.largestFirst = largestFirst;
      this.encoder =
          new OrderEncoder(
              by, "--by", ranked, keyColumnCount, largestFirst, hasDecimalComma(), INVALID_ADVICE);
      OrderColumn first = ranked.get(0);
      this.isDescending = first.isDescending(largestFirst);
      this.numberColumn =
          ranked.size() > 1 || first.asText() || hasDecimalComma()
              ? null
              : ValueColumn.ofByOption(by, first.column(), keyColumnCount);
      this.ranksNumbers =
          first.column() == firstValue.column()
              && numberColumn != null
              && isDescending == largestFirst;
    }

    /** Returns whether a value that is one number with a decimal point is ranked by that number. */
    boolean ranksPlainNumbers() {
      return ranksNumbers;
    }

    /** Returns whether one packed number ranks after another. */
    boolean isWorse(long packed, long other) {
      int order = PackedDecimals.compare(packed, other);
      return isDescending ? order < 0 : order > 0;
    }

    /** Returns the ranked cell as a packed number, or {@link Accumulator#UNPACKED}. */
    long packRankedCell(Bytes value) {
      Bytes cell = numberColumn == null ? null : numberColumn.findCell(value);
      return cell != null && number.parsePlain(cell.array(), cell.from(), cell.to())
          ? number.pack(Accumulator.UNPACKED)
          : Accumulator.UNPACKED;
    }

    /**
     * Returns a value's rank, valid until the next call; or null if its first ranked cell is empty.
     */
    public @Nullable Bytes computeRank(Bytes value) {
      if (!ranksWholeText) {
        return OrderEncoder.startsWithMissing(encoder.encode(value, rank)) ? null : rank;
      }
      int cellEnd = Cells.findEnd(value, value.from());
      int to =
          cellEnd < value.to()
              ? value.to()
              : TypedCells.findTextEnd(value.array(), value.from(), cellEnd);
      if (to == value.from()) {
        return null;
      }
      SortKeys.appendText(value.array(), value.from(), to, rank.clear());
      return largestFirst ? SortKeys.reverse(rank, 0) : rank;
    }
  }
}
