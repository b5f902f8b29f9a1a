package sluice.engine.local;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.engine.Counters;
import sluice.engine.driver.JobContext;
import sluice.engine.profile.StepProfile;
import sluice.engine.profile.ThreadSampler;
import sluice.engine.program.ProgramStage;
import sluice.engine.program.Programs;
import sluice.exec.memory.MemoryPool;
import sluice.exec.run.StageRun;
import sluice.exec.run.TaskEventListener;
import sluice.exec.run.Workspace;
import sluice.exec.shuffle.Shuffle;
import sluice.exec.task.TaskRunner;
import sluice.exec.thread.Workers;
import sluice.io.Input;
import sluice.plan.TaskEnvironment;
import sluice.planner.model.JobPlan;
import sluice.planner.model.JobStage;
import sluice.planner.model.StageClassPath;
import sluice.planner.model.StepPlan;
import sluice.stage.command.StageCommand;
import sluice.stage.stock.SortsValues;

/** The threads, memory pool, splits and counters of one running step. */
final class StepContext {
  private static final long MIN_BYTES_PER_THREAD = 8 << 20;
  private static final long IDLE_WARNING_NANOS = 2_000_000_000;

  final StepPlan step;
  final Workers workers;
  final MemoryPool pool;
  final Counters counters = new Counters();
  final List<PlannedSplit> splits;

  /** The step's profile, or null if the job does not need one. */
  final @Nullable StepProfile profile;

  final AtomicInteger failedTaskCount = new AtomicInteger();

  /** The number of map tasks in the whole step, of which {@link #splits} may have only some. */
  final int mapTaskCount;

  /**
   * The part of a step that this process runs: all of it, or one task of a cluster.
   *
   * @param listeners returns the listener for the events of a stage, or null for none
   */
  record Share(
      long budgetBytes,
      int threadCount,
      List<PlannedSplit> splits,
      int mapTaskCount,
      Function<StageCommand, ? extends @Nullable TaskEventListener> listeners) {}

  private final JobContext job;
  private final Share share;
  private final int number;
  private final List<Path> inputDirectories;
  private final @Nullable Path directory;
  private final List<StageRun> stages = new ArrayList<>();
  private final Workspace workspace;
  private @Nullable Programs programs;
  private volatile @Nullable ThreadSampler sampler;

  /** The total duration of the phases in which a program had fewer tasks than threads. */
  private long idleNanos;

  /**
   * Prepares step {@code number}, which is 1-based.
   *
   * @param inputs the input files of each mapper
   * @param inputDirectories the output directories of the earlier steps that it reads
   * @param directory the directory for its parts, or null for stdout
   */
  StepContext(
      JobContext job,
      int number,
      List<List<Input>> inputs,
      List<Path> inputDirectories,
      @Nullable Path directory) {
    this(
        job, number, inputs, inputDirectories, directory, planWholeStep(job.job(), number, inputs));
  }

  private static Share planWholeStep(JobPlan job, int number, List<List<Input>> inputs) {
    StepPlan step = job.steps().get(number - 1);
    long budget = MemoryPool.getJobBudget(job.memoryLimitBytes());
    int threads =
        step.getSettings().threadCount() > 0
            ? step.getSettings().threadCount()
            : getDefaultThreadCount(budget);
    List<PlannedSplit> splits =
        SplitPlanner.plan(inputs, step, MemoryPool.newMmapBudget(budget), threads);
    return new Share(budget, threads, splits, splits.size(), stage -> null);
  }

  /** Prepares a {@code share} of a step. */
  StepContext(
      JobContext job,
      int number,
      List<List<Input>> inputs,
      List<Path> inputDirectories,
      @Nullable Path directory,
      Share share) {
    this.share = share;
    this.inputDirectories = inputDirectories;
    this.directory = directory;
    this.job = job;
    this.number = number;
    this.step = job.job().steps().get(number - 1);
    long budget = share.budgetBytes;
    int threads = share.threadCount;
    this.profile = job.job().report().needsProfile() ? job.recorder().getProfile(number) : null;
    long prefetchBytes = RemoteReads.computeBudget(inputs, budget, threads);
    this.pool = new MemoryPool(budget - prefetchBytes, threads);
    this.splits = share.splits;
    this.mapTaskCount = share.mapTaskCount;
    RemoteReads.schedule(splits, step, prefetchBytes, threads);
    this.workers = new Workers(threads, job.children()::close);
    this.workspace =
        new Workspace(job.sideFiles(), job.job().tempDirectory().toString(), pool, job.written());
  }

  private static int getDefaultThreadCount(long budget) {
    long maxThreads = Math.max(1, budget / MIN_BYTES_PER_THREAD);
    return (int) Math.min(Runtime.getRuntime().availableProcessors(), maxThreads);
  }

  /** Returns the shuffle's partition count. A total order has one, which is split after sorting. */
  int getPartitionCount() {
    return step.totalOrder() == null ? step.getShuffle().reducerCount() : 1;
  }

  Path getTempDirectory() {
    return job.job().tempDirectory();
  }

  Shuffle newShuffle() {
    StageCommand reducer = step.getReducerCommand();
    return new Shuffle(
        step.getShuffle().withReducers(getPartitionCount()),
        // Independent keys imply that the reducer receives the shuffle's pairs unchanged.
        reducer != null
                && reducer.getPrototype() instanceof SortsValues stage
                && step.hasIndependentKeys()
                && !reducer.getInputProtocol().isEncoded()
            ? stage.getSortKeyEncoders(step.getShuffle().keyFieldCount())
            : null,
        pool,
        job.job().tempDirectory(),
        workers::stopIfCancelled);
  }

  /** Returns a runner for the calling thread. It stops between batches if the step has failed. */
  TaskRunner newRunner() {
    return newRunner(() -> {});
  }

  TaskRunner newRunner(Runnable betweenBatches) {
    TaskRunner runner =
        new TaskRunner(
            step.getSettings(),
            pool,
            () -> {
              workers.stopIfCancelled();
              betweenBatches.run();
            });
    ThreadSampler activeSampler = sampler;
    if (activeSampler != null) {
      activeSampler.register(runner);
    }
    return runner;
  }

  /** Runs the step's {@code tasks}, and records their counters and times even if they fail. */
  <T> T measure(Supplier<T> tasks) {
    job.recorder().trackCounters(counters);
    try (ThreadSampler started = profile == null ? null : new ThreadSampler(profile)) {
      sampler = started;
      return tasks.get();
    } catch (RuntimeException e) {
      stages.forEach(stage -> counters.addAll(stage.getCounters()));
      throw e;
    }
  }

  /** Starts a run of a sluice stage, which lasts as long as the step. */
  StageRun startStage(StageCommand command) {
    return startStage(command, /* feedsProgram= */ false);
  }

  /** As {@link #startStage(StageCommand)}, for a segment of a mixed chain. */
  StageRun startStage(StageCommand command, boolean feedsProgram) {
    TaskEnvironment settings =
        !StageClassPath.getUserStages(command).isEmpty()
            ? getSettingsWithProperties()
            : step.createTaskSettings();
    StageRun run =
        new StageRun(
            command,
            feedsProgram ? settings.withoutShuffle() : settings,
            job.console(),
            workspace,
            share.listeners.apply(command));
    stages.addAll(run.getChain());
    return run;
  }

  /** Formats all Hadoop properties, which is slow. Only user code and programs can read them. */
  private TaskEnvironment getSettingsWithProperties() {
    return job.job().createTaskSettings(number, mapTaskCount, inputDirectories, directory);
  }

  /** Resolves {@code program} as the step's {@code role}, such as "mapper". */
  ProgramStage prepareProgram(String role, JobStage program) {
    if (programs == null) {
      programs =
          new Programs(
              job.job(),
              number,
              getSettingsWithProperties().properties().values(),
              job.directories(),
              job.children(),
              job.console(),
              counters,
              job.recorder().getProfile(number));
    }
    return programs.prepare(role, program);
  }

  /** Shows the progress of a phase of {@code totalBytes}, which is 0 if the size is unknown. */
  void beginPhase(String phase, long totalBytes, LongSupplier doneBytes) {
    if (profile != null) {
      profile.beginPhase(phase);
    }

    job.progress()
        .beginPhase(job.job().formatPhase(number, phase), totalBytes, doneBytes, counters);
  }

  /** Runs the map phase, and records its duration if a program has fewer tasks than threads. */
  void timeMapPhase(Runnable phase) {
    timePhase(
        splits.size(),
        step.sources().stream().anyMatch(source -> source.mapper().isProgram()),
        phase);
  }

  /** As {@link #timeMapPhase}, for the reduce phase. */
  void timeReducePhase(Runnable phase) {
    timePhase(step.getShuffle().reducerCount(), requireNonNull(step.reducer()).isProgram(), phase);
  }

  private void timePhase(int taskCount, boolean runsProgram, Runnable phase) {
    long start = System.nanoTime();
    phase.run();
    if (runsProgram && taskCount < workers.getThreadCount() && step.parallel() == null) {
      idleNanos += System.nanoTime() - start;
    }
  }

  /** Runs the stages' end-of-input checks. */
  void verify() {
    for (StageRun stage : stages) {
      stage.verifyFields();
    }
  }

  /**
   * Checks that no thread started by a stage has pending output, and returns the counters of the
   * step and its stages. Call it once, after the step has ended.
   */
  Counters finish() {
    counters.setMapTaskCount(mapTaskCount);
    for (StageRun stage : stages) {
      stage.verifyThreads();
      counters.addAll(stage.getCounters());
    }
    if (idleNanos > IDLE_WARNING_NANOS && !job.job().report().quiet()) {
      job.console()
          .printMessage(
              "run",
              job.job()
                      .formatPhase(
                          number,
                          "cores were idle for "
                              + TimeUnit.NANOSECONDS.toSeconds(idleNanos)
                              + " s, as a program had too few tasks")
                  + "\n  If a mapper may get any lines, and a reducer any whole keys, add -parallel.");
    }
    return counters;
  }
}
