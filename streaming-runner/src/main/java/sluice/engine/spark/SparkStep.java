package sluice.engine.spark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import sluice.engine.StepResult;
import sluice.engine.driver.JobContext;
import sluice.engine.local.SplitDescription;
import sluice.engine.output.OutputFileSystems;
import sluice.engine.output.PartCopier;
import sluice.engine.output.PartDirectory;
import sluice.engine.output.TaskOutput;
import sluice.engine.profile.StepProfile;
import sluice.engine.spark.PhaseSpecification.Kind;
import sluice.exec.cluster.DriverEvent;
import sluice.exec.memory.MemoryPool;
import sluice.exec.shuffle.KeyRangeSplitter;
import sluice.exec.shuffle.Shuffle;
import sluice.exec.shuffle.ShuffleBlocks;
import sluice.exec.thread.Workers;
import sluice.format.csv.CsvContext;
import sluice.io.Input;
import sluice.plan.ShufflePlan;
import sluice.planner.model.PlanCodec;
import sluice.planner.model.SideSteps;
import sluice.planner.model.StepPlan;

/** Runs one step as phases of Spark tasks. */
final class SparkStep {
  private static final long MIN_TASK_BYTES = 1 << 20;
  private static final long MAX_TASK_BYTES = 1 << 30;

  /** Under {@code -totalOrder}, the number of keys that all the map tasks report together. */
  private static final int SAMPLE_KEYS = 200_000;

  private static final int MIN_SAMPLE_KEYS_PER_TASK = 20;

  /**
   * The number of threads that move the tasks' files, each move being a request to a file system.
   */
  private static final int MOVE_THREADS = 16;

  private final SparkEngine engine;
  private final JobContext context;
  private final int number;
  private final StepPlan step;
  private final List<Path> inputDirectories;
  private final PartDirectory<Path> parts;
  private final TaskOutput.Target target;
  private final ReportMerger merger;
  private final List<TaskOutput.Written> writtenFiles = new ArrayList<>();
  private long inputBytes;

  SparkStep(
      SparkEngine engine,
      int number,
      List<Path> inputDirectories,
      PartDirectory<Path> parts,
      boolean isJobOutput)
      throws IOException {
    this.engine = engine;
    this.context = engine.context;
    this.number = number;
    this.step = context.job().steps().get(number - 1);
    this.inputDirectories = inputDirectories;
    this.parts = parts;
    this.target = TaskOutput.createTarget(parts, isJobOutput);
    this.merger = new ReportMerger(context, number);
  }

  /** Copies the files of the step's {@code checkpoint} to its parts. */
  void copyFiles(Path checkpoint) throws IOException {
    List<SplitDescription> files = new ArrayList<>();
    PartCopier.listFiles(OutputFileSystems.get(checkpoint), checkpoint)
        .forEach((name, file) ->
            files.add(
                new SplitDescription(
                    0,
                    0,
                    /* shareable= */ false,
                    name,
                    file.path().toString(),
                    /* version= */ "",
                    0,
                    file.size())));
    inputBytes = files.stream().mapToLong(SplitDescription::length).sum();
    List<byte[]> tasks = groupSplits(files, computeTaskBytes());
    runPhase(Kind.COPY, tasks, tasks.size(), 0, 0, List.of());
    acceptFiles();
  }

  StepResult run(List<List<Input>> inputs) throws IOException {
    context.recorder().trackCounters(merger.counters);
    inputBytes = inputs.stream().flatMap(List::stream).mapToLong(Input::size).sum();
    long taskBytes = computeTaskBytes();
    List<SplitDescription> splits =
        SplitDescription.planSplits(
            inputs, step, Math.max(MIN_TASK_BYTES, taskBytes), engine::spoolInput);
    merger.counters.setMapTaskCount(splits.size());
    // A local master's cores share a file that cannot be divided, as the threads of a single task.
    boolean isOneTask =
        engine.isOnThisMachine()
            && splits.stream().allMatch(SplitDescription::shareable)
            && splits.stream()
                .anyMatch(split -> split.length() > Math.max(MIN_TASK_BYTES, taskBytes));
    List<byte[]> tasks = groupSplits(splits, isOneTask ? Long.MAX_VALUE : taskBytes);
    int reducerCount = step.reducer() == null ? 0 : step.getShuffle().reducerCount();
    boolean isOrdered = reducerCount > 1 && step.totalOrder() != null;
    context.recorder().getProfile(number).setReducers(reducerCount, step.getFusedReducer() != null);

    int sampleSize = isOrdered ? Math.max(MIN_SAMPLE_KEYS_PER_TASK, SAMPLE_KEYS / tasks.size()) : 0;
    List<TaskReport> reports =
        runPhase(
            Kind.MAP,
            tasks,
            tasks.size(),
            isOrdered ? tasks.size() : reducerCount,
            sampleSize,
            List.of());
    merger.verifyMapPhase();
    if (isOrdered) {
      runPhase(Kind.DIVIDE, List.of(), tasks.size(), reducerCount, 0, computeBounds(reports));
    }
    if (reducerCount > 0) {
      runPhase(Kind.REDUCE, List.of(), reducerCount, 0, 0, List.of());
    }
    acceptFiles();
    return new StepResult(
        merger.counters,
        reducerCount > 0 ? List.of() : splits.stream().map(SplitDescription::number).toList());
  }

  /** Returns the input size of a map task, such that the tasks fill all the cores in each wave. */
  private long computeTaskBytes() {
    DriverEvent.Started cluster = engine.getCluster();
    long slotCount = Math.max(1, cluster.coreCount() / cluster.coresPerTask());
    long maxBytes = engine.getTaskBytes(MAX_TASK_BYTES * cluster.coresPerTask());
    long waveCount = 1 + inputBytes / slotCount / maxBytes;
    return 1 + inputBytes / (slotCount * waveCount);
  }

  /**
   * Gives each task consecutive splits, whose midpoints lie within {@code taskBytes} of the input.
   */
  private static List<byte[]> groupSplits(List<SplitDescription> splits, long taskBytes) {
    Map<Long, List<SplitDescription>> groups = new TreeMap<>();
    long position = 0;
    for (SplitDescription split : splits) {
      groups
          .computeIfAbsent((position + split.length() / 2) / taskBytes, absent -> new ArrayList<>())
          .add(split);
      position += split.length();
    }
    // A step with no input still has the counters of its mappers.
    return (groups.isEmpty() ? List.of(splits) : groups.values())
        .stream().map(group -> Payloads.encode(new TaskAttempt.Splits(group))).toList();
  }

  /** Runs a phase, and merges its reports. See {@link PhaseSpecification} for the parameters. */
  private List<TaskReport> runPhase(
      Kind kind,
      List<byte[]> tasks,
      int taskCount,
      int partitionCount,
      int sampleSize,
      List<byte[]> bounds)
      throws IOException {
    DriverEvent.Started cluster = engine.getCluster();
    // In local mode, the cores that have no task serve as threads of the others.
    int threadCount =
        Math.max(cluster.coresPerTask(), cluster.isLocal() ? cluster.coreCount() / taskCount : 1);
    Map<String, String> sideSteps = new HashMap<>();
    for (String name : SideSteps.findReadBy(step, context.job().steps()).keySet()) {
      sideSteps.put(name, context.sideFiles().apply(name).toAbsolutePath().toString());
    }
    // The plan includes the types that earlier phases have observed.
    Function<byte[], PhaseSpecification> specifier =
        csvMembers ->
            new PhaseSpecification(
                kind,
                PlanCodec.encode(context.job()),
                engine.getShippedFiles(),
                number,
                merger.counters.getMapTaskCount(),
                inputDirectories.stream().map(path -> path.toAbsolutePath().toString()).toList(),
                sideSteps,
                target,
                threadCount,
                partitionCount,
                sampleSize,
                bounds,
                csvMembers);
    List<TaskReport> reports = runTasks(specifier.apply(new byte[0]), tasks);
    byte[] firstMembers = reports.get(0).csvMembers();
    if (reports.stream().anyMatch(TaskReport::hasCsvObjects)
        && !reports.stream().allMatch(report -> Arrays.equals(report.csvMembers(), firstMembers))) {
      // All the parts need one header, which is known only now.
      try (CsvContext csv = new CsvContext(context.job().tempDirectory())) {
        for (TaskReport report : reports) {
          csv.addEncodedMembers(report.csvMembers());
          TaskOutput.reject(report.output(), parts);
        }
        reports = runTasks(specifier.apply(csv.encodeMembers()), tasks);
      }
    }
    reports.forEach(report -> writtenFiles.add(report.output()));
    reports.forEach(merger::addReport);
    return reports;
  }

  private List<TaskReport> runTasks(PhaseSpecification specification, List<byte[]> tasks) {
    String name = specification.kind().name().toLowerCase(Locale.ROOT);
    String label = context.job().formatPhase(number, name);
    StepProfile profile = context.recorder().getProfile(number);
    AtomicLong doneBytes = new AtomicLong();
    profile.beginPhase(name);
    context.progress().beginPhase(label, inputBytes, doneBytes::get, merger.counters);
    List<byte[]> encoded;
    try {
      encoded =
          engine.runPhase(
              label,
              PlanCodec.encode(specification),
              tasks,
              specification.partitionCount(),
              progress ->
                  doneBytes.set(inputBytes / progress.taskCount() * progress.finishedTaskCount()));
    } finally {
      profile.endPhase();
    }
    return encoded.stream()
        .map(bytes -> Payloads.decode(bytes, TaskReport.class))
        .sorted(Comparator.comparingInt(TaskReport::index))
        .toList();
  }

  /** Divides the sampled keys as the local engine divides all keys. */
  private List<byte[]> computeBounds(List<TaskReport> reports) {
    ShufflePlan plan = step.getShuffle();
    try (Shuffle sample =
        new Shuffle(
            plan.withReducers(1),
            new MemoryPool(MemoryPool.getJobBudget(0), 1),
            context.job().tempDirectory(),
            () -> {})) {
      ShuffleBlocks.addAll(
          reports.stream().map(TaskReport::keySample).filter(block -> block.length > 0).iterator(),
          sample);
      return new KeyRangeSplitter(
              plan,
              requireNonNull(step.totalOrder()).sortFieldCount(),
              sample.countPairs(0),
              plan.reducerCount())
          .splitPartition(sample, 0).stream().skip(1).map(range -> range.from().toArray()).toList();
    }
  }

  private void acceptFiles() throws IOException {
    new Workers(MOVE_THREADS, () -> {})
        .run(
            writtenFiles.size(),
            task -> {
              try {
                TaskOutput.accept(target, writtenFiles.get(task), parts);
              } catch (IOException e) {
                throw parts.files().toFailure(parts.name(), e);
              }
            });
    TaskOutput.deleteAttempts(target, parts);
  }
}
