package sluice.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.engine.Counters;
import sluice.engine.JobRecorder;
import sluice.engine.Progress;
import sluice.engine.StepResult;
import sluice.engine.driver.JobContext;
import sluice.engine.local.PartialStep;
import sluice.engine.local.SplitDescription;
import sluice.engine.output.ExportSink;
import sluice.engine.output.PartSink;
import sluice.engine.output.TaskOutput;
import sluice.engine.process.ChildProcesses;
import sluice.engine.replay.TaskEvent;
import sluice.engine.spark.PhaseSpecification.Kind;
import sluice.error.BadRecordException;
import sluice.error.Failure;
import sluice.exec.cluster.TaskExecutor;
import sluice.exec.console.Console;
import sluice.exec.shuffle.Shuffle;
import sluice.exec.shuffle.ShuffleBlocks;
import sluice.exec.shuffle.ShuffleBlocks.Block;
import sluice.exec.sort.Range;
import sluice.exec.thread.Workers;
import sluice.format.csv.CsvContext;
import sluice.io.Input;
import sluice.io.file.Connectors;
import sluice.io.file.Directories;
import sluice.io.file.RemoteFileSystem;
import sluice.io.host.JobScope;
import sluice.planner.model.JobPlan;
import sluice.stage.command.StageCommand;

/** One attempt of a task, within one of Spark's executors. */
final class TaskAttempt implements TaskExecutor.Attempt {
  /** The client gets only the start of a task's stderr. The executor's log has all of it. */
  private static final int MAX_STDERR_BYTES = 2 << 10;

  private final Supplier<SparkTaskExecutor.Localized> localizer;
  private final int index;
  private final RemoteFileSystem.Connector connector;
  private final PrintStream log;
  private final ChildProcesses children = new ChildProcesses();
  private final JobRecorder recorder = new JobRecorder();
  private final Set<TaskEvent> events = Collections.synchronizedSet(new LinkedHashSet<>());
  private final Set<String> sideFiles = ConcurrentHashMap.newKeySet();
  private final ByteArrayOutputStream stderr =
      new ByteArrayOutputStream() {
        @Override
        public synchronized void write(byte[] array, int from, int length) {
          log.write(array, from, length);
          super.write(array, from, Math.max(0, Math.min(length, MAX_STDERR_BYTES - size())));
        }
      };
  private volatile @Nullable PartialStep step;
  private volatile @Nullable Path sideDirectory;
  private volatile @Nullable TaskOutput taskOutput;

  /** The input of a map task. */
  record Splits(List<SplitDescription> splits) {}

  TaskAttempt(
      Supplier<SparkTaskExecutor.Localized> localizer,
      int index,
      RemoteFileSystem.Connector connector,
      PrintStream log) {
    this.localizer = localizer;
    this.index = index;
    this.connector = connector;
    this.log = log;
  }

  @Override
  public Iterator<Block> run(Iterator<byte[]> input) {
    try {
      SparkTaskExecutor.Localized node = callInScope(localizer);
      Console console = new Console(InputStream.nullInputStream(), stderr, stderr, System.getenv());
      Kind kind = node.phase().kind();
      boolean readsSplits = kind == Kind.MAP || kind == Kind.COPY;
      List<SplitDescription> splits =
          readsSplits ? Payloads.decode(input.next(), Splits.class).splits : List.of();
      PartialStep started =
          callInScope(() -> startStep(node, console, kind == Kind.MAP ? splits : List.of()));
      if (!readsSplits) {
        // Spark detects a failed fetch only on the task's own thread.
        ShuffleBlocks.addAll(input, started.getShuffle());
      }
      return callInScope(() -> runStages(node, started, splits, console));
    } catch (Failure e) {
      throw newFailedException(e);
    } catch (BadRecordException e) {
      throw newFailedException(new Failure(e.getProblem(), e.getAdvice()));
    } catch (OutOfMemoryError e) {
      close();
      throw newFailedException(
          new Failure(
              "a task is out of memory: " + e.getMessage(),
              "Give it more, as in -D spark.executor.memory=4g; with a local master, spark.driver.memory."));
    }
  }

  /** Calls {@code work} on threads of its own, which an interrupt of this thread cancels. */
  private <T> T callInScope(Supplier<T> work) {
    try {
      return JobScope.call(
          Map.of(),
          () -> {
            Connectors.setCurrent(connector);
            return work.get();
          });
    } catch (ExecutionException e) {
      Workers.rethrow(e.getCause());
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw Workers.newInterruptedFailure();
    }
  }

  private Iterator<Block> runStages(
      SparkTaskExecutor.Localized node,
      PartialStep started,
      List<SplitDescription> splits,
      Console console) {
    PhaseSpecification phase = node.phase();
    JobPlan job = node.job();
    Shuffle shuffle = started.getShuffle();
    TaskOutput output = new TaskOutput(phase.target(), job.tempDirectory());
    taskOutput = output;
    CsvContext csv = new CsvContext(job.tempDirectory());
    csv.addEncodedMembers(phase.csvMembers());
    boolean writesParts = phase.partitionCount() == 0;
    PartSink sink =
        writesParts && phase.target().isJobOutput()
            ? ExportSink.of(job, output, console, csv)
            : output;
    if (phase.kind() == Kind.MAP) {
      started.map(sink);
    } else if (phase.kind() == Kind.COPY) {
      splits.forEach(file -> copyFile(file, sink));
    } else if (writesParts) {
      started.reduce(index, sink);
    }
    Counters counters = started.finish(sink);
    sink.finish();
    byte[] sample =
        phase.sampleSize() == 0
            ? new byte[0]
            : ShuffleBlocks.sampleKeys(shuffle, phase.sampleSize(), index);
    TaskReport.Profile profile =
        job.report().needsProfile()
            ? TaskReport.Profile.of(recorder.getProfile(phase.stepNumber()), index)
            : null;
    Block report =
        new Block(
            phase.partitionCount(),
            Payloads.encode(
                new TaskReport(
                    index,
                    counters.toSnapshot(),
                    List.copyOf(events),
                    stderr.toString(UTF_8),
                    started.getFailedSplitCount(),
                    output.releaseFiles(),
                    List.copyOf(sideFiles),
                    sample,
                    csv.encodeMembers(),
                    csv.hasMembers(),
                    profile,
                    /* problem= */ null)));
    Stream<Block> blocks = writesParts ? Stream.empty() : exportBlocks(phase, shuffle);
    return Stream.concat(blocks, Stream.of(report)).iterator();
  }

  private static void copyFile(SplitDescription file, PartSink sink) {
    try (InputStream in = Input.of(Input.parseLocation(file.location())).openRaw();
        OutputStream out = sink.open(file.name())) {
      in.transferTo(out);
    } catch (IOException e) {
      throw Failure.ofWrite(sink.describe(file.name()), e);
    }
  }

  private PartialStep startStep(
      SparkTaskExecutor.Localized node, Console console, List<SplitDescription> splits) {
    PhaseSpecification phase = node.phase();
    JobPlan job = node.job();
    JobContext context =
        new JobContext(
            job,
            console,
            children,
            node.directories(),
            name -> {
              sideFiles.add(name);
              return node.findSideFile(name);
            },
            /* written= */ null,
            new Progress(console, /* quiet= */ true),
            recorder);

    Path directory = node.tempDirectory().createDirectory("side");
    sideDirectory = directory;
    List<StageCommand> commands = TaskReport.listCommands(job.steps().get(phase.stepNumber() - 1));
    recorder.beginStep();
    PartialStep started =
        new PartialStep(
            context,
            new PartialStep.Settings(
                phase.stepNumber(),
                splits,
                phase.mapTaskCount(),
                phase.inputDirectories().stream().map(Input::parseLocation).toList(),
                directory,
                job.memoryLimitBytes(),
                phase.threadCount()),
            command ->
                TaskEvent.newRecorder(Integer.toString(commands.indexOf(command)), events::add));
    step = started;
    return started;
  }

  private Stream<Block> exportBlocks(PhaseSpecification phase, Shuffle shuffle) {
    List<Range> ranges = new ArrayList<>();
    // Until its key ranges are known, a total order has a partition for each map task.
    boolean isUndivided = phase.sampleSize() > 0;
    if (isUndivided || phase.kind() == Kind.DIVIDE) {
      Bytes start = Range.ALL.from();
      for (byte[] bound : phase.bounds()) {
        Bytes end = new Buffer().append(bound, 0, bound.length);
        ranges.add(new Range(start, end));
        start = end;
      }
      ranges.add(new Range(start, null));
    } else {
      IntStream.range(0, phase.partitionCount())
          .mapToObj(shuffle::getPartitionRange)
          .forEach(ranges::add);
    }
    return Stream.generate(ShuffleBlocks.export(shuffle, ranges))
        .takeWhile(Objects::nonNull)
        .map(block -> isUndivided ? new Block(index, block.bytes()) : block);
  }

  private TaskExecutor.FailedException newFailedException(Failure failure) {
    List<StepResult> partial = recorder.getResults();
    Counters counters = partial.isEmpty() ? new Counters() : partial.get(0).counters();
    TaskReport report =
        new TaskReport(
            index,
            counters.toSnapshot(),
            List.copyOf(events),
            stderr.toString(UTF_8),
            0,
            TaskOutput.Written.NOTHING,
            List.of(),
            new byte[0],
            new byte[0],
            /* hasCsvObjects= */ false,
            /* profile= */ null,
            TaskReport.Problem.of(failure));
    return new TaskExecutor.FailedException(
        String.valueOf(failure.getMessage()), Payloads.encode(report));
  }

  @Override
  public void close() {
    children.close();
    PartialStep started = step;
    if (started != null) {
      started.close();
    }
    TaskOutput output = taskOutput;
    if (output != null) {
      output.close();
    }
    Path directory = sideDirectory;
    if (directory != null) {
      Directories.deleteRecursively(directory);
    }
  }
}
