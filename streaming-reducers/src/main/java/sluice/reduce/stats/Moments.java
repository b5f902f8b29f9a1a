package sluice.reduce.stats;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.exec.aggregate.SavedStates;
import sluice.types.number.Decimal;
import sluice.types.number.DecimalArray;
import sluice.types.number.DecimalArray.Fold;
import sluice.types.number.Doubles;

/**
 * For each state: the count and the exact sum, and optionally the sum of squares and the extremes.
 */
public final class Moments {
  /** The numbers of a state, in the order in which they are saved. */
  public enum Part {
    SUM(Fold.SUM),
    SQUARES(Fold.SUM),
    MIN(Fold.MIN),
    MAX(Fold.MAX);

    private final Fold fold;

    Part(Fold fold) {
      this.fold = fold;
    }
  }

  /** A part of all the states. */
  private record Column(Part part, DecimalArray array) {}

  private final List<Part> savedParts;

  /** The parts that are computed. Without the sum, a count only tells whether it is zero. */
  private Column[] columns;

  private final Set<Part> usedParts;
  private final Decimal square = new Decimal();
  private final Decimal scratchNumber = new Decimal();

  /** Creates states whose results read {@code usedParts}, which is not empty. */
  public Moments(boolean sumOnly, Set<Part> usedParts) {
    this.savedParts = sumOnly ? List.of(Part.SUM) : List.of(Part.values());
    this.usedParts = usedParts;
    this.columns = createColumns(savedParts);
  }

  /** Stops computing the parts that no result reads. They are saved as empty text. */
  void omitUnusedParts() {
    columns = createColumns(usedParts);
  }

  private Column[] createColumns(Collection<Part> parts) {
    List<Column> created = new ArrayList<>();
    for (Part part : savedParts) {
      if (parts.contains(part)) {
        created.add(new Column(part, new DecimalArray()));
      }
    }
    return created.toArray(new Column[0]);
  }

  private @Nullable DecimalArray findArray(Part part) {
    for (Column column : columns) {
      if (column.part == part) {
        return column.array;
      }
    }
    return null;
  }

  void reset(int state) {
    for (Column column : columns) {
      column.array.reset(state);
    }
  }

  void add(int state, Decimal number) {
    for (Column column : columns) {
      Decimal operand = column.part == Part.SQUARES ? square.setProduct(number, number) : number;
      column.array.fold(column.part.fold, state, operand, 1);
    }
  }

  /** Adds a column of packed numbers, laid out as for {@link DecimalArray#foldColumn}. */
  void addColumn(long[] entries, int from, int to, int stride, int offset) {
    for (Column column : columns) {
      if (column.part == Part.SQUARES) {
        column.array.addSquares(entries, from, to, stride, offset);
      } else {
        column.array.foldColumn(column.part.fold, entries, from, to, stride, offset);
      }
    }
  }

  long prefetch() {
    long sum = 0;
    for (Column column : columns) {
      sum += column.array.prefetch();
    }
    return sum;
  }

  void merge(int state, Moments other, int otherState) {
    long count = other.getCount(otherState);
    for (int i = 0; i < columns.length && count > 0; i++) {
      Part part = columns[i].part;
      columns[i].array.fold(part.fold, state, other.get(part, otherState), count);
    }
  }

  /** Appends {@code COUNT,SUM,SQUARES,MIN,MAX} or the first two, or nothing for a count of 0. */
  void save(int state, Buffer out) {
    if (getCount(state) > 0) {
      out.appendNumber(getCount(state));
      for (Part part : savedParts) {
        out.append(',');
        if (findArray(part) != null) {
          get(part, state).appendTo(out);
        }
      }
    }
  }

  void merge(int state, Bytes saved) {
    if (saved.isEmpty()) {
      return;
    }
    byte[] text = saved.array();
    int end = Scan.indexOf(text, saved.from(), saved.to(), ',');
    long count = SavedStates.parseCount(text, saved.from(), end);
    for (int i = 0; i < savedParts.size(); i++) {
      if (end == saved.to()) {
        throw SavedStates.newCorruptException(saved);
      }
      int from = end + 1;
      end = i == savedParts.size() - 1 ? saved.to() : Scan.indexOf(text, from, saved.to(), ',');
      DecimalArray array = findArray(savedParts.get(i));
      // A part that is not computed is parsed too, so that a corrupt state is detected.
      if (array != null || from < end) {
        SavedStates.parseNumber(new Slice().set(text, from, end), scratchNumber);
      }
      if (array != null) {
        array.fold(savedParts.get(i).fold, state, scratchNumber, count);
      }
    }
  }

  long getCount(int state) {
    return columns[0].array.getCount(state);
  }

  /** Returns a part of a state, which is valid until the next call. */
  Decimal get(Part part, int state) {
    return requireNonNull(findArray(part)).get(state, scratchNumber);
  }

  /**
   * Formats the standard deviation of a sample of two or more. Exact sums avoid cancellation error.
   */
  String formatStandardDeviation(int state) {
    BigDecimal count = BigDecimal.valueOf(getCount(state));
    BigDecimal varianceNumerator =
        count
            .multiply(get(Part.SQUARES, state).toBigDecimal())
            .subtract(get(Part.SUM, state).toBigDecimal().pow(2));
    return Doubles.formatRoot(
        varianceNumerator.max(BigDecimal.ZERO), count.multiply(count.subtract(BigDecimal.ONE)));
  }

  long getMemoryBytes() {
    long bytes = 0;
    for (Column column : columns) {
      bytes += column.array.getMemoryBytes();
    }
    return bytes;
  }
}
