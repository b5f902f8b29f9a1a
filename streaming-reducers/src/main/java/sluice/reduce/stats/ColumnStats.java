package sluice.reduce.stats;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.Counter;
import sluice.Emitter;
import sluice.States;
import sluice.bytes.Backslashes;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.exec.aggregate.Accumulator;
import sluice.exec.aggregate.CountAccumulator;
import sluice.exec.aggregate.SavedStates;
import sluice.reduce.Stats;
import sluice.reduce.base.ValueColumn;
import sluice.types.number.Decimal;
import sluice.types.vector.PairBatch;

/**
 * The states of {@link Stats} where statistics name their columns: the count of records, and a
 * summary of each such column. A saved state has {@code INDEX:STATE} for each, joined by {@code
 * \|}.
 */
public final class ColumnStats extends Accumulator {
  private static final byte[] SEPARATOR = {'\\', '|'};

  /** The states of one column, of numbers if they are {@link StatsStates}. */
  public record Summary(ValueColumn column, Accumulator states, NullWordPolicy nullWords) {}

  /** A statistic, and the states that it is computed from; null for the count of records. */
  public record Result(Statistic statistic, @Nullable Accumulator states) {}

  /** A column of numbers. All are parsed before any is added, so that a bad one changes nothing. */
  private static final class NumberColumn {
    final ValueColumn column;
    final StatsStates states;
    @Nullable Decimal parsed;

    NumberColumn(ValueColumn column, StatsStates states) {
      this.column = column;
      this.states = states;
    }
  }

  private final Counter emptyValues;
  private final List<Result> results;
  private final CountAccumulator records = new CountAccumulator();
  private final Accumulator[] allStates;
  private final NumberColumn[] numbers;
  private final Summary[] texts;
  private final @Nullable Bytes[] textCells;
  private final Buffer line = new Buffer();

  /** Appends the result of a summary that has just one. */
  private final Emitter lineAppender =
      new Emitter() {
        @Override
        public void emit(Bytes key, Bytes value) {
          emitLine(value);
        }

        @Override
        public void emitLine(Bytes value) {
          line.append(value);
        }
      };

  public ColumnStats(List<Summary> summaries, List<Result> results, Counter emptyValues) {
    List<Accumulator> states = new ArrayList<>(List.of(records));
    List<NumberColumn> numberColumns = new ArrayList<>();
    List<Summary> textSummaries = new ArrayList<>();
    for (Summary summary : summaries) {
      states.add(summary.states);
      if (summary.states instanceof StatsStates stats) {
        numberColumns.add(new NumberColumn(summary.column, stats));
      } else {
        textSummaries.add(summary);
      }
    }
    this.emptyValues = emptyValues;
    this.results = results;
    this.allStates = states.toArray(new Accumulator[0]);
    this.numbers = numberColumns.toArray(new NumberColumn[0]);
    this.texts = textSummaries.toArray(new Summary[0]);
    this.textCells = new Bytes[texts.length];
  }

  @Override
  public void reset(int state) {
    for (Accumulator states : allStates) {
      states.reset(state);
    }
  }

  @Override
  public void add(int state, Bytes value) {
    for (NumberColumn numberColumn : numbers) {
      numberColumn.parsed = numberColumn.states.parse(numberColumn.column.getCell(value));
    }
    for (int i = 0; i < texts.length; i++) {
      Bytes cell = texts[i].column.getCell(value);
      textCells[i] = texts[i].nullWords.isMissing(cell, texts[i].column.column) ? null : cell;
    }
    records.add(state, value);
    for (NumberColumn numberColumn : numbers) {
      numberColumn.states.addParsed(state, numberColumn.parsed);
    }
    for (int i = 0; i < texts.length; i++) {
      Bytes cell = textCells[i];
      if (cell == null) {
        emptyValues.increment();
      } else {
        texts[i].states.add(state, cell);
      }
    }
  }

  @Override
  public long @Nullable [][] encode(PairBatch pairs) {
    long[][] columns = new long[numbers.length][];
    for (int i = 0; i < columns.length; i++) {
      int index = numbers[i].column.index;
      if (index >= pairs.values.length
          || numbers[i].states.hasDecimalComma()
          || !pairs.hasSingleCellValues) {
        return null;
      }
      columns[i] = pairs.values[index].toNumbers(pairs.selection);
    }
    return texts.length > 0 ? null : columns;
  }

  @Override
  public void addBatch(long[] entries, int from, int to, int stride) {
    records.addBatch(entries, from, to, stride);
    for (int i = 0; i < numbers.length; i++) {
      numbers[i].states.addColumn(entries, from, to, stride, KEY_WORDS + i);
    }
  }

  @Override
  public void countMissing(int cellCount) {
    emptyValues.add(cellCount);
  }

  @Override
  public void omitUnusedParts() {
    for (Accumulator states : allStates) {
      states.omitUnusedParts();
    }
  }

  @Override
  public long prefetch() {
    long sum = 0;
    for (Accumulator states : allStates) {
      sum += states.prefetch();
    }
    return sum;
  }

  @Override
  public void save(int state, Buffer out) {
    save(state, out, SavedStates.NO_SPLIT);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void save(int state, Buffer out, Runnable flushChunk) {
    for (int i = 0; i < allStates.length; i++) {
      int index = i;
      // A count of zero has no saved form.
      if (allStates[i] instanceof CountAccumulator counts && counts.getCount(state) == 0) {
        continue;
      }
      (i == 0 ? out : out.append(SEPARATOR, 0, SEPARATOR.length)).appendNumber(i).append(':');
      Runnable startNextChunk =
          () -> {
            flushChunk.run();
            out.appendNumber(index).append(':');
          };
      allStates[i].save(
          state, out, flushChunk == SavedStates.NO_SPLIT ? flushChunk : startNextChunk);
    }
  }

  @Override
  public void merge(int state, Bytes saved) {
    byte[] array = saved.array();
    Slice part = new Slice();
    for (int from = saved.from(), to; from < saved.to(); from = to + SEPARATOR.length) {
      to = Scan.indexOf(array, from, saved.to(), SEPARATOR);
      while (to < saved.to() && Backslashes.isEscaped(array, from, to)) {
        to = Scan.indexOf(array, to + 1, saved.to(), SEPARATOR);
      }
      int colon = Scan.indexOf(array, from, to, ':');
      long index = colon < to ? SavedStates.parseSigned(array, from, colon) : -1;
      if (index < 0 || index >= allStates.length) {
        throw SavedStates.newCorruptException(saved);
      }
      allStates[(int) index].merge(state, part.set(array, colon + 1, to));
    }
  }

  @Override
  public void merge(int state, States other, int otherState) {
    for (int i = 0; i < allStates.length; i++) {
      allStates[i].merge(state, ((ColumnStats) other).allStates[i], otherState);
    }
  }

  @Override
  public void emit(int state, Bytes key, Emitter out) {
    line.clear();
    for (Result result : results) {
      if (result.states instanceof StatsStates stats) {
        stats.append(result.statistic, state, line);
      } else {
        requireNonNullElse(result.states, records).emit(state, key, lineAppender);
      }
      line.append('\t');
    }
    line.setLength(line.length() - 1);
    out.emit(key, line);
  }

  @Override
  public long memory() {
    long bytes = 0;
    for (Accumulator states : allStates) {
      bytes += states.memory();
    }
    return bytes;
  }

  @Override
  public boolean hasObjectStates() {
    boolean any = false;
    for (Accumulator states : allStates) {
      any |= states.hasObjectStates();
    }
    return any;
  }
}
