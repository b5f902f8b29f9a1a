package sluice.engine.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.Emitter;
import sluice.engine.JobRecorder;
import sluice.engine.Progress;
import sluice.engine.driver.JobContext;
import sluice.engine.process.ChildProcesses;
import sluice.engine.process.Cleanup;
import sluice.engine.process.TempDirectory;
import sluice.engine.program.TaskDirectories;
import sluice.engine.program.TaskInfo;
import sluice.error.BadRecordException;
import sluice.error.Failure;
import sluice.error.UsageException;
import sluice.exec.console.Console;
import sluice.exec.input.ShufflePairCursor;
import sluice.exec.run.StageRun;
import sluice.exec.shuffle.SortedPairs;
import sluice.format.pair.PairWriter;
import sluice.io.Input;
import sluice.io.Split;
import sluice.io.file.Directories;
import sluice.plan.Separators;
import sluice.planner.model.JobPlan;
import sluice.stage.command.StageCommand;

/**
 * Runs single tasks of a job on input that the caller supplies. Each task has an output size limit,
 * and a program also has a timeout. A task's failure is returned in its {@link TaskResult}.
 */
public final class InMemoryTaskRunner {
  private static final int MAX_OUTPUT_BYTES = 32 << 20;

  private static final Duration MIN_TIMEOUT = Duration.ofSeconds(5);

  /**
   * The result of one task.
   *
   * @param output the task's output, decoded as ISO-8859-1
   * @param failure the error message, or null on success
   * @param overflowed whether the failure is output over {@link #MAX_OUTPUT_BYTES}
   * @param endedEarly whether the task is known to have left input unread
   */
  public record TaskResult(
      String output, @Nullable String failure, boolean overflowed, boolean endedEarly) {
    public List<String> getLines() {
      return output.lines().toList();
    }
  }

  private final JobPlan job;
  private final Console silentConsole;
  private final Cleanup cleanup;
  private final TaskDirectories directories;
  private final Set<String> sideFiles = new TreeSet<>();
  private final Map<String, Path> sideStepFiles = new HashMap<>();
  private Map<String, String> sideStepOutputs = Map.of();
  private volatile ChildProcesses taskProcesses;
  private Duration timeout = Duration.ofMinutes(1);
  private long slowestNanos;

  public InMemoryTaskRunner(JobPlan job, Map<String, String> environment, Cleanup cleanup) {
    ChildProcesses unpackProcesses = new ChildProcesses();
    this.job = job;
    this.cleanup = cleanup;
    this.silentConsole =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            environment);
    TempDirectory tempDirectory = new TempDirectory(job.tempDirectory(), "sluice-");
    this.directories = new TaskDirectories(job, tempDirectory, unpackProcesses);
    this.taskProcesses = unpackProcesses;
    cleanup.add(tempDirectory::close);
    cleanup.add(unpackProcesses::close);
    cleanup.add(() -> taskProcesses.close());
  }

  /** Returns the names of the side files that sluice stages have opened so far. */
  public Set<String> getSideFiles() {
    return sideFiles;
  }

  /**
   * Returns the content, as ISO-8859-1, of each side file {@code @NAME} that is a step's output.
   */
  public Map<String, String> getSideStepOutputs() {
    return sideStepOutputs;
  }

  /** Replaces the immutable map that {@link #getSideStepOutputs} returns. */
  public void setSideStepOutputs(Map<String, String> outputs) {
    sideStepOutputs = outputs;
  }

  /** Sets the timeout to {@link #MIN_TIMEOUT} plus ten times the slowest task's duration. */
  public void calibrateTimeout() {
    timeout = MIN_TIMEOUT.plusNanos(10 * slowestNanos);
  }

  /**
   * Runs mapper {@code source} of {@code step}, which is 1-based, as map task {@code number}.
   *
   * @param verify whether {@code splits} are the entire input, which enables the end-of-input
   *     checks
   */
  public TaskResult map(int step, int source, List<Split> splits, int number, boolean verify) {
    BiConsumer<StepContext, Emitter> task =
        (context, out) -> {
          Mappers mappers = new Mappers(context);
          for (Split split : splits) {
            mappers.map(new PlannedSplit(split, source, number, false), context.newRunner(), out);
          }
          if (verify) {
            context.verify();
          }
        };
    return run(step, Separators::mapOutput, task);
  }

  /** Runs the combiner, or for a fused reducer aggregates {@code pairs} into partial states. */
  public TaskResult combine(int step, SortedPairs pairs) {
    return run(step, Separators::reduceOutput, (context, out) -> combine(context, pairs, out));
  }

  private static void combine(StepContext context, SortedPairs pairs, Emitter out) {
    StageCommand fused = context.step.getFusedReducer();
    if (fused == null) {
      Input mapped = Input.of("a map task's output", InputStream.nullInputStream());
      ReducePhase.newRunner("combiner", requireNonNull(context.step.combiner()), context)
          .reduce(new TaskInfo(0, Split.of(mapped, UTF_8)), pairs, out);
    } else {
      StageRun run = context.startStage(fused);
      ShufflePairCursor input =
          ShufflePairCursor.of(pairs, run, "a map task", /* combined= */ false);
      context.newRunner().combine(run, input, out);
    }
  }

  /** Runs the reducer, even if {@code pairs} is empty, as Hadoop does and the engine does not. */
  public TaskResult reduce(int step, int partition, SortedPairs pairs) {
    BiConsumer<StepContext, Emitter> task =
        (context, out) ->
            ReducePhase.newRunner("reducer", requireNonNull(context.step.reducer()), context)
                .reduce(new TaskInfo(partition, null), pairs, out);
    return run(step, Separators::reduceOutput, task);
  }

  private TaskResult run(
      int step, Function<Separators, String> separator, BiConsumer<StepContext, Emitter> task) {
    ChildProcesses children = new ChildProcesses();
    taskProcesses = children;
    cleanup.stopIfSignalled();
    Executor timeoutExecutor =
        CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS, Runnable::run);
    CompletableFuture<Void> timeoutTask =
        CompletableFuture.runAsync(children::close, timeoutExecutor);
    long start = System.nanoTime();
    Progress progress = new Progress(silentConsole, /* quiet= */ true);
    JobContext jobContext =
        new JobContext(
            job,
            silentConsole,
            children,
            directories,
            this::findSideFile,
            /* written= */ null,
            progress,
            new JobRecorder());
    Path sideOutput = directories.create(Map.of());
    BoundedOutputStream output = new BoundedOutputStream();
    try {
      StepContext context = new StepContext(jobContext, step, List.of(), List.of(), sideOutput);
      PairWriter out =
          new PairWriter(output, "a task's output", separator.apply(context.step.getSeparators()));
      task.accept(context, out);
      out.flush();
      slowestNanos = Math.max(slowestNanos, System.nanoTime() - start);
      return new TaskResult(
          output.toString(ISO_8859_1), null, false, context.counters.hasUnreadInput());
    } catch (UsageException e) {
      throw e;
    } catch (Failure | BadRecordException e) {
      cleanup.stopIfSignalled();
      String message =
          children.hasStartedAny() && System.nanoTime() - start > timeout.toNanos()
              ? "it had not ended after "
                  + timeout.toSeconds()
                  + " seconds\n  Check that it stops at the end of its input. If it is only slow, give a smaller sample."
              : String.valueOf(e.getMessage());
      return new TaskResult("", message, output.overflowed, false);
    } finally {
      timeoutTask.cancel(/* mayInterruptIfRunning= */ false);
      Directories.deleteRecursively(sideOutput);
    }
  }

  private Path findSideFile(String name) {
    String stepOutput = sideStepOutputs.get(name);
    if (stepOutput != null) {
      return writeSideStepFile(name, stepOutput);
    }
    sideFiles.add(name);
    return directories.find(name);
  }

  private Path writeSideStepFile(String name, String content) {
    Path file =
        sideStepFiles.computeIfAbsent(name, absent -> directories.create(Map.of()).resolve(name));
    try {
      return Files.writeString(file, content, ISO_8859_1);
    } catch (IOException e) {
      throw Failure.ofWrite(file.toString(), e);
    }
  }

  private static final class BoundedOutputStream extends ByteArrayOutputStream {
    boolean overflowed;

    @Override
    public synchronized void write(byte[] array, int from, int length) {
      if (size() + length > MAX_OUTPUT_BYTES) {
        overflowed = true;
        throw new Failure(
            "it wrote more than " + (MAX_OUTPUT_BYTES >> 20) + " MB",
            "Check that it comes to an end.");
      }
      super.write(array, from, length);
    }
  }
}
