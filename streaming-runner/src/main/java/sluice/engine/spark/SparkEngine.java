package sluice.engine.spark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.engine.JobRecorder;
import sluice.engine.StepResult;
import sluice.engine.driver.JobContext;
import sluice.engine.driver.JobDriver;
import sluice.engine.driver.StepRunner;
import sluice.engine.local.LocalEngine;
import sluice.engine.output.OutputFileSystem;
import sluice.engine.output.OutputFileSystems;
import sluice.engine.output.PartDirectory;
import sluice.engine.output.TaskOutput;
import sluice.engine.process.Cleanup;
import sluice.engine.process.JobTempDirectory;
import sluice.engine.process.TempDirectory;
import sluice.error.Failure;
import sluice.error.Numbers;
import sluice.exec.cluster.DriverEvent;
import sluice.exec.cluster.Phase;
import sluice.exec.console.Console;
import sluice.io.Input;
import sluice.planner.model.JobPlan;
import sluice.planner.model.SideSteps;
import sluice.planner.model.SparkOptions;

/**
 * Runs a job's tasks on Spark. This process remains the client: it plans the tasks, merges their
 * reports and commits the output. Spark's driver is a child process.
 */
public final class SparkEngine implements StepRunner {
  /** The path or URI of a directory for intermediate steps, which all nodes can reach. */
  private static final String WORK_DIRECTORY = "spark.sluice.workDirectory";

  /** The maximum size of the input of a map task whose files can be divided. */
  private static final String TASK_SIZE = "spark.sluice.taskSize";

  final JobContext context;

  private final Map<String, String> properties;
  private final List<Input> inputs;
  private final @Nullable PartDirectory<Path> staging;
  private final TempDirectory localTemp;
  private final Cleanup cleanup;
  private final DriverProcess driver;
  private DriverEvent.@Nullable Started cluster;
  private @Nullable ShippedFiles shippedFiles;
  private @Nullable Path unsentArchive;
  private @Nullable JobTempDirectory<Path> workDirectory;

  private SparkEngine(
      JobContext context,
      List<Input> inputs,
      @Nullable PartDirectory<Path> staging,
      TempDirectory localTemp,
      Cleanup cleanup) {
    this.context = context;
    SparkOptions options = (SparkOptions) context.job().engine();
    this.properties = new TreeMap<>(options.properties());
    if (options.master() != null) {
      properties.put(SparkInstallation.MASTER, options.master());
    }
    this.inputs = inputs;
    this.staging = staging;
    this.localTemp = localTemp;
    this.cleanup = cleanup;
    if (!context.job().hasPrograms()) {
      // A terminal's Ctrl-C reaches the driver too.
      cleanup.expectPrograms();
    }
    this.driver =
        new DriverProcess(
            SparkInstallation.find(context.console(), properties),
            context.console(),
            context.job().report().verbose(),
            localTemp,
            cleanup);
  }

  /** Runs {@code job}, and returns the result of each step. */
  public static List<StepResult> run(JobPlan job, Console console, JobRecorder recorder) {
    return JobDriver.run(job, console, recorder, SparkEngine::new);
  }

  /** Waits until Spark has started. */
  DriverEvent.Started getCluster() {
    if (cluster == null) {
      cluster = driver.awaitStart();
      if (cluster.page() != null && !context.job().report().quiet()) {
        context.console().printMessage("run", "Spark's page for this job is " + cluster.page());
      }
    }
    return cluster;
  }

  long getTaskBytes(long defaultBytes) {
    String size = properties.get(TASK_SIZE);
    return size == null ? defaultBytes : Math.max(1, Numbers.parseSize(TASK_SIZE, size));
  }

  ShippedFiles getShippedFiles() {
    if (shippedFiles == null) {
      JobPlan job = context.job();
      Stream<String> locations =
          Stream.of(
                  inputs.stream().map(Input::getUri),
                  Stream.of(job.output(), job.checkpointRoot(), properties.get(WORK_DIRECTORY)),
                  job.steps().stream().flatMap(step -> SideSteps.listSideFiles(step).stream()))
              .flatMap(names -> names);
      boolean usesS3 =
          locations.anyMatch(
              name -> name != null && SparkTaskExecutor.isS3(name.split("://", 2)[0]));
      Path directory = localTemp.createDirectory("tasks");
      unsentArchive = isOnThisMachine() ? null : directory.resolve("sluice-files.zip");
      try {
        shippedFiles =
            ShippedFiles.collect(
                job, usesS3, isOnThisMachine() ? directory : job.tempDirectory(), unsentArchive);
      } catch (IOException e) {
        throw Failure.of(
            "cannot ship the job's files",
            e,
            "Check the files, and the free space in the directory for -tmp.");
      }
    }
    return shippedFiles;
  }

  /** Runs a phase, and returns the reports of its tasks. See {@link Phase} for the parameters. */
  List<byte[]> runPhase(
      String label,
      byte[] specification,
      List<byte[]> tasks,
      int partitionCount,
      Consumer<DriverEvent.Advanced> progress) {
    String archive = unsentArchive == null ? null : unsentArchive.toString();
    unsentArchive = null;
    return driver.runPhase(
        new Phase(label, specification, tasks, partitionCount, archive), progress);
  }

  /** Returns whether the tasks run on this machine, and so find the programs that it has. */
  boolean isOnThisMachine() {
    return getCluster().isLocal();
  }

  @Override
  public void checkPrograms() {
    if (isOnThisMachine()) {
      LocalEngine.checkPrograms(context, /* firstStep= */ 1);
    }
  }

  @Override
  public boolean canWriteToStdout() {
    return false;
  }

  @Override
  public PartDirectory<Path> createDirectory(String name) {
    try {
      if (workDirectory == null) {
        workDirectory = chooseWorkDirectory();
        cleanup.add(driver::close);
      }
      Path directory = workDirectory.newPath("step");
      OutputFileSystem<Path> files = OutputFileSystems.get(directory);
      workDirectory.runIfOpen(() -> {
        files.createDirectory(directory);
        return directory;
      });
      return new PartDirectory<>(files, workDirectory, directory, name);
    } catch (IOException e) {
      throw Failure.of(
          "cannot create a directory for " + name,
          e,
          "Name one that all nodes can write to, by -D " + WORK_DIRECTORY + "=URI.");
    }
  }

  /**
   * Chooses a directory that all nodes can reach: beside the output, or else on the input's file
   * system.
   */
  private JobTempDirectory<Path> chooseWorkDirectory() throws IOException {
    String specified = properties.get(WORK_DIRECTORY);
    if (specified == null
        && !isOnThisMachine()
        && staging != null
        && !TaskOutput.isInObjectStore(staging.directory())) {
      return staging.tempDirectory();
    }
    Path parent =
        specified != null
            ? Input.parseLocation(specified).toAbsolutePath()
            : isOnThisMachine()
                ? null
                : inputs.stream()
                    .filter(input ->
                        input.getRemoteFile() != null
                            && !TaskOutput.isInObjectStore(input.getSourcePath()))
                    .map(input -> requireNonNull(input.getSourcePath().getRoot()).resolve("tmp"))
                    .findFirst()
                    .orElse(staging == null ? null : findObjectParent(staging));
    return parent == null ? localTemp : TaskOutput.createTempDirectory(parent, cleanup);
  }

  /** Returns the directory of the output that {@code staging}, in an object store, belongs to. */
  private static Path findObjectParent(PartDirectory<Path> staging) {
    Path output = requireNonNull(staging.directory().getParent());
    return requireNonNullElse(output.getParent(), output);
  }

  @Override
  public void deleteDirectory(Path directory) {
    try {
      OutputFileSystems.get(directory).deleteRecursively(directory);
    } catch (IOException e) {
      // The job's cleanup deletes it later.
    }
  }

  /** Copies a stream or a pipe to a file that the tasks can read. */
  Input spoolInput(Input input) {
    PartDirectory<Path> directory = createDirectory("a copy of " + input.getName());
    try (InputStream in = input.openRaw();
        OutputStream out = directory.open("input")) {
      in.transferTo(out);
    } catch (IOException e) {
      throw Failure.ofWrite(directory.name(), e);
    }
    return Input.of(input.getName(), directory.directory().resolve("input"));
  }

  @Override
  public StepResult run(
      int number, List<List<Input>> stepInputs, List<Path> inputDirectories, Target target) {
    PartDirectory<Path> parts = requireNonNull(target.directory());
    try {
      return new SparkStep(this, number, inputDirectories, parts, target.isJobOutput())
          .run(stepInputs);
    } catch (IOException e) {
      throw parts.files().toFailure(parts.name(), e);
    }
  }

  @Override
  public boolean tryCopyToOutput(Path checkpoint, PartDirectory<Path> parts) {
    try {
      new SparkStep(this, context.job().steps().size(), List.of(), parts, /* isJobOutput= */ true)
          .copyFiles(checkpoint);
      return true;
    } catch (IOException e) {
      throw parts.files().toFailure(parts.name(), e);
    }
  }

  @Override
  public void close() {
    driver.close();
  }
}
