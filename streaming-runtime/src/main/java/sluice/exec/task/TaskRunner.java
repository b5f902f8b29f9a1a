package sluice.exec.task;

import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sluice.ByteReducer;
import sluice.Emitter;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.error.BadRecordException;
import sluice.error.Failure;
import sluice.exec.aggregate.CombiningTable;
import sluice.exec.aggregate.CountAccumulator;
import sluice.exec.aggregate.SharedShards;
import sluice.exec.codec.PairCodec;
import sluice.exec.input.LineCopier;
import sluice.exec.input.LinePairCursor;
import sluice.exec.input.PairCursor;
import sluice.exec.input.ShufflePairCursor;
import sluice.exec.memory.MemoryPool;
import sluice.exec.run.StageRun;
import sluice.exec.shuffle.Shuffle;
import sluice.exec.shuffle.ShuffleWriter;
import sluice.exec.shuffle.Sorter;
import sluice.format.LineParser;
import sluice.format.LineRecordSource;
import sluice.format.RecordFormat;
import sluice.format.RecordSource;
import sluice.format.pair.PairWriter;
import sluice.format.pair.SplittingEmitter;
import sluice.io.LineReader;
import sluice.io.RecordPosition;
import sluice.io.Split;
import sluice.io.block.BlockSequencer;
import sluice.plan.ExecutionSettings;
import sluice.plan.Separators;
import sluice.stage.command.StageCommand;
import sluice.stage.command.StageInstance;
import sluice.stage.user.StageExceptions;

/**
 * Wires the tasks of one thread, for a stage's {@code main}, both engines and {@code check}:
 *
 * <pre>
 * map:    record source -&gt; mapper -&gt; [chained mappers] -&gt; --write -&gt; [combining table] -&gt; out
 * reduce: pairs -&gt; groups -&gt; reducer -&gt; --format, --write -&gt; out
 * </pre>
 *
 * The caller chooses the input and {@code out}: a writer of lines, or the emitter into a shuffle
 * that {@link #sortInto} or {@link #combineInto} returns.
 */
public final class TaskRunner {
  /** The value of {@code currentFile} for a reducer. */
  private static final String STDIN = "stdin";

  private final ExecutionSettings settings;
  private final MemoryPool pool;
  private final @Nullable Runnable betweenBatches;

  /** The tables that are being filled. Each may spill between batches. */
  private final List<CombiningTable> tables = new ArrayList<>();

  /** The reader whose current record is reported if a stage throws. */
  private @Nullable RecordPosition position;

  private @Nullable LineReader reader;
  private @Nullable String currentFile;
  private volatile @Nullable StageRun currentStage;

  /** The buffered input of each mapper of the current chain after the first, in order. */
  private final List<ChainedLines> chainInputs = new ArrayList<>();

  /** Creates a thread's runner, which calls {@code betweenBatches} after each map input batch. */
  public TaskRunner(
      ExecutionSettings settings, MemoryPool pool, @Nullable Runnable betweenBatches) {
    this.settings = settings;
    this.pool = pool;
    this.betweenBatches = betweenBatches;
  }

  /**
   * Maps each of {@code splits} with a new mapper, and returns the number of lines read. With a
   * {@code combiner}, the mapper's {@code --combine}, partial states go to {@code out}.
   */
  public long map(StageRun mapper, @Nullable StageRun combiner, List<Split> splits, Emitter out) {
    int keyColumns = mapper.getCommand().getKeyColumns();
    String separator = settings.separators().mapOutput();
    Emitter pairs =
        separator.equals(Separators.TAB) ? out : new KeySeparatorEmitter(out, separator);
    if (combiner == null) {
      return map(
          mapper,
          splits,
          pairs instanceof CombiningTable table ? table.withKeyColumns(keyColumns) : pairs);
    }
    StageCommand reducer = combiner.getCommand();
    PairCodec codec = PairCodec.ofInput(combiner);
    int groupColumns = settings.shuffle().getGroupColumnCount(reducer.getKeyColumns(), keyColumns);
    CombiningTable table = combine(combiner, groupColumns, pairs);
    long count =
        map(
            mapper,
            splits,
            codec != null ? newDecoder(codec, table) : table.withKeyColumns(keyColumns));
    tables.remove(table);
    table.finish();
    return count;
  }

  /** Starts a task whose lines go to a program, so that their separator is always a tab. */
  public MapSession startMapSession(StageRun mapper, Emitter out) {
    return new MapSession(mapper, out);
  }

  /** Maps any number of splits to one output, which gets one header. The caller must finish it. */
  public final class MapSession {
    private final List<StageRun> chain;
    private final MapperOutput output;

    private MapSession(StageRun mapper, Emitter out) {
      this.chain = mapper.getChain();
      StageRun last = chain.get(chain.size() - 1);
      int keyColumns = mapper.getCommand().getKeyColumns();
      this.output =
          new MapperOutput(
              last,
              keyColumns == last.getCommand().getKeyColumns()
                  ? out
                  : SplittingEmitter.withKeyColumns(out, keyColumns));
    }

    /** Maps {@code split} with a new mapper, and returns the number of lines read. */
    public long map(Split split) {
      try {
        return mapSplit(chain, split, output);
      } catch (BlockSequencer.EarlierBlockFailedException e) {
        return 0; // The thread that has that block fails the job.
      }
    }

    /** Returns whether the first line is a header. Call it only while a line is being written. */
    public boolean writesHeader() {
      return output.hasHeader();
    }

    public void finish() {
      output.finish();
    }
  }

  /** Sets the file name that mappers get in place of their split's, which is a program's output. */
  public void setCurrentFile(@Nullable String name) {
    currentFile = name;
  }

  /** Returns an emitter that decodes a mapper's encoded pairs for its combining {@code table}. */
  private static Emitter newDecoder(PairCodec codec, CombiningTable table) {
    Buffer decodedKey = new Buffer();
    Buffer decodedValue = new Buffer();
    return new SplittingEmitter(1, "\t") {
      @Override
      protected void acceptPair(Bytes key, @Nullable Bytes value) {
        codec.decodePair(key, value, decodedKey, decodedValue);
        table.emit(decodedKey, decodedValue);
      }
    };
  }

  private long map(StageRun mapper, List<Split> splits, Emitter out) {
    MapSession session = new MapSession(mapper, out);
    long lines = 0;
    for (Split split : splits) {
      lines += session.map(split);
    }
    session.finish();
    return lines;
  }

  private long mapSplit(List<StageRun> chain, Split split, MapperOutput output) {
    // A chain is wired from its end, as each mapper emits to the next.
    Deque<MapTask> chained = new ArrayDeque<>();
    Emitter out = output.emitter;
    ChainedLines nextInput = null;
    chainInputs.clear();
    for (int link = chain.size() - 1; link > 0; link--) {
      StageContext context = newContext(chain.get(link), split);
      StageInstance instance = output.newInstance(context);
      ChainedLines lines = new ChainedLines(getParser(instance));
      chained.push(new MapTask(context, instance, lines, out, nextInput));
      lines.setConsumer(chained.element());
      chainInputs.add(0, lines);
      nextInput = lines;
      out = lines;
    }
    StageContext context = newContext(chain.get(0), split);
    StageInstance instance = output.newInstance(context);
    try (RecordSource source = openRecords(chain.get(0), instance, split, out)) {
      position = source;
      currentStage = chain.get(0);

      MapTask task = new MapTask(context, instance, source, out, nextInput);
      reader = source.getLineReader();
      while (task.mapBatch()) {
        endBatch();
      }
      for (MapTask later : chained) {
        later.finish();
      }
      return source.getInputRecordCount();
    }
  }

  /** Returns the reader of the block that is being mapped, or null once a split has no more. */
  public @Nullable LineReader getLineReader() {
    return reader == null || !reader.isOpen() ? null : reader;
  }

  private StageContext newContext(StageRun mapper, Split split) {
    int keyColumns = mapper.getCommand().getLinks().get(0).getKeyColumns();
    String file = currentFile != null ? currentFile : split.getInput().getName();
    return new StageContext(mapper, this, file, keyColumns, new ConcurrentHashMap<>());
  }

  private static LineParser getParser(StageInstance instance) {
    RecordFormat format = instance.getFormat();
    return (format != null ? format : instance.getStage()) instanceof LineParser parser
        ? parser
        : LineParser.WHOLE_LINES;
  }

  private RecordSource openRecords(
      StageRun mapper, StageInstance instance, Split split, Emitter out) {
    RecordFormat format = instance.getFormat();
    LineParser parser = getParser(instance);
    PairCodec codec = PairCodec.ofInput(mapper);
    if (codec != null) {
      return codec.openRecords(parser, split, settings.blockSize(), out);
    }
    return format != null
        ? format.open(split, settings.blockSize(), mapper.badRecords)
        : new LineRecordSource(parser, split, settings.blockSize(), mapper.badRecords);
  }

  /** Copies {@code lines} to {@code out}, for {@code cat} or a program, and returns their count. */
  public long copy(LineCopier lines, Emitter out) {
    try (lines) {
      position = lines.reader;
      currentStage = null;

      while (lines.copyBlock(out)) {
        endBatch();
      }
      return lines.getLineCount();
    }
  }

  private void endBatch() {
    for (int i = 0; i < tables.size(); i++) {
      tables.get(i).spillIfFull();
    }
    if (betweenBatches != null) {
      betweenBatches.run();
    }
  }

  /**
   * Sets the reader whose current record an error is reported for, and returns the previous one.
   */
  @Nullable RecordPosition swapPosition(RecordPosition next) {
    RecordPosition previous = position;
    position = next;
    return previous;
  }

  /** Sets the stage whose code this runner's thread is running, and returns the previous one. */
  @Nullable StageRun swapStage(@Nullable StageRun next) {
    StageRun previous = currentStage;
    currentStage = next;
    return previous;
  }

  /** Returns the stage that this runner's thread is running. Any thread may call it. */
  public @Nullable StageRun getCurrentStage() {
    return currentStage;
  }

  /**
   * Returns a table that aggregates pairs into the states of {@code reducer}, and spills those to
   * {@code out}. The caller must finish it.
   */
  public CombiningTable combine(StageRun reducer, Emitter out) {
    return combine(reducer, settings.shuffle().keyFieldCount(), out);
  }

  private CombiningTable combine(StageRun reducer, int keyColumns, Emitter out) {
    CombinableReducerRunner runner =
        new CombinableReducerRunner(newContext(reducer, keyColumns), out).exportStates();
    CombiningTable table = newTable(reducer, runner, keyColumns, new SharedShards(1));
    table.spillTo(runner.new PartialStateWriter(out), /* inKeyOrder= */ true);
    tables.add(table);
    return table;
  }

  /** Aggregates {@code pairs}, and writes the states of {@code reducer} to {@code out}. */
  public void combine(StageRun reducer, ShufflePairCursor pairs, Emitter out) {
    CombiningTable table = combine(reducer, out);
    for (position = pairs; pairs.nextRepeat() || pairs.next(); ) {
      table.emit(pairs.key, pairs.value);
    }
    table.finish();
  }

  /** Returns the emitter of this thread's pairs into {@code shuffle}. The caller must finish it. */
  public ShuffleWriter sortInto(Shuffle shuffle) {
    CombiningTable counts =
        new CombiningTable(CountAccumulator::new, 1, pool.reserve(0), new SharedShards(1));
    return new ShuffleWriter(
        new Sorter(shuffle),
        counts,
        settings.shuffle().keyFieldCount(),
        settings.separators().mapOutput());
  }

  /**
   * Returns a combiner that aggregates this thread's map output, and spills to {@code shuffle}.
   *
   * @param sharedShards the shards of this table, which other threads' tables may share
   * @param separator the separator between key and value in the reducer's results
   */
  public ShuffleCombiner combineInto(
      Shuffle shuffle, StageRun reducer, SharedShards sharedShards, String separator) {
    int keyColumns = reducer.getGroupColumns();
    ShuffleWriter writer = sortInto(shuffle);
    SortedResults results = new SortedResults(separator, writer.sorter);
    CombinableReducerRunner runner =
        new CombinableReducerRunner(newContext(reducer, keyColumns), results.lines);
    CombiningTable table = newTable(reducer, runner, keyColumns, sharedShards);
    tables.add(table);
    return new ShuffleCombiner(
        table,
        runner,
        results,
        writer,
        () ->
            new CombinableReducerRunner(
                new StageContext(reducer, this, STDIN, keyColumns, null), results.lines));
  }

  /** Reduces lines, in a pipe or from Hadoop's shuffle. */
  public void reduce(StageRun reducer, List<Split> splits, Emitter out) {
    try (LinePairCursor pairs = new LinePairCursor(reducer, splits, reducer.newSplitter())) {
      reduce(reducer, pairs, out);
    }
  }

  /** Reduces the pairs of any cursor, such as a {@link ShufflePairCursor}. */
  public void reduce(StageRun reducer, PairCursor pairs, Emitter out) {
    position = pairs;
    currentStage = reducer;
    ReduceTask task = new ReduceTask(reducer, pairs);
    StageContext context = newContext(reducer, reducer.getGroupColumns());
    if (!reducer.getCommand().isCombinable()) {
      task.reduce(
          (ByteReducer) reducer.newInstance(context).getStage(), new ReducerOutput(context, out));
    } else if (reducer.settings.sortedInput()) {
      task.aggregateSorted(new CombinableReducerRunner(context, out));
    } else {
      CombinableReducerRunner runner = new CombinableReducerRunner(context, out);
      CombiningTable table = newTable(reducer, runner, context.keyColumns(), new SharedShards(1));
      task.aggregateUnsorted(
          runner, table, new ParallelAggregator(reducer, (LinePairCursor) pairs));
    }
  }

  /**
   * Returns a table of at most {@code bytes}, for a helper thread that aggregates unsorted {@code
   * pairs}.
   */
  CombiningTable newHelperTable(StageRun reducer, LinePairCursor pairs, long bytes) {
    position = pairs;
    int keyColumns = reducer.getGroupColumns();
    Emitter unused = new PairWriter(OutputStream.nullOutputStream(), "", Separators.TAB);
    return new CombiningTable(
        new CombinableReducerRunner(newContext(reducer, keyColumns), unused),
        keyColumns,
        pool.reserve(bytes),
        new SharedShards(1));
  }

  private StageContext newContext(StageRun reducer, int keyColumns) {
    return new StageContext(reducer, this, STDIN, keyColumns, new ConcurrentHashMap<>());
  }

  private CombiningTable newTable(
      StageRun reducer, CombinableReducerRunner runner, int keyColumns, SharedShards sharedShards) {
    return new CombiningTable(
        runner, keyColumns, pool.reserve(reducer.getCommand().getOptions().memory()), sharedShards);
  }

  /** Reports {@code thrown} as an error of this thread's current record. */
  void reject(StageRun stage, Throwable thrown, Bytes record) {
    if (thrown instanceof Failure failure) {
      throw failure;
    }
    // The buffered lines come from earlier records, whose errors must be reported first.
    for (ChainedLines lines : chainInputs) {
      lines.flush();
    }
    BadRecordException error = StageExceptions.toBadRecordException(thrown);
    if (position == null) {
      throw error;
    }
    position.reject(stage.badRecords, error, record);
  }
}
