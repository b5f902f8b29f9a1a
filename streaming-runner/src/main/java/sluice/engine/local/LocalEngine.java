package sluice.engine.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.engine.Counters;
import sluice.engine.JobRecorder;
import sluice.engine.StepResult;
import sluice.engine.driver.JobContext;
import sluice.engine.driver.JobDriver;
import sluice.engine.driver.StepRunner;
import sluice.engine.output.LocalOutputFileSystem;
import sluice.engine.output.PartDirectory;
import sluice.engine.output.PartSink;
import sluice.engine.output.PartWriter;
import sluice.engine.process.TempDirectory;
import sluice.error.Failure;
import sluice.exec.console.Console;
import sluice.io.Input;
import sluice.io.file.Directories;
import sluice.planner.model.JobPlan;
import sluice.planner.model.JobStage;
import sluice.planner.model.Source;
import sluice.planner.model.StepPlan;
import sluice.stage.command.StageCommand;

/** Runs a job's tasks on the threads of this process. */
public final class LocalEngine implements StepRunner {
  private final JobContext context;
  private final TempDirectory tempDirectory;

  private LocalEngine(JobContext context, TempDirectory tempDirectory) {
    this.context = context;
    this.tempDirectory = tempDirectory;
  }

  /** Runs {@code job}, and returns the result of each step. */
  public static List<StepResult> run(JobPlan job, Console console, JobRecorder recorder) {
    return JobDriver.run(
        job,
        console,
        recorder,
        (context, inputs, staging, localTemp, cleanup) -> new LocalEngine(context, localTemp));
  }

  @Override
  public void checkPrograms() {
    // The first step resolves its own before it reads a line.
    checkPrograms(context, /* firstStep= */ 2);
  }

  /** Resolves the programs from {@code firstStep} on, so that a misspelled name fails early. */
  public static void checkPrograms(JobContext context, int firstStep) {
    for (int number = firstStep; number <= context.job().steps().size(); number++) {
      StepContext laterStep = new StepContext(context, number, List.of(), List.of(), null);
      StepPlan step = laterStep.step;
      for (Source source : step.sources()) {
        source.mapper().listSegments().forEach(stage -> checkProgram(laterStep, "mapper", stage));
      }
      checkProgram(laterStep, "combiner", step.combiner());
      checkProgram(laterStep, "reducer", step.reducer());
    }
  }

  private static void checkProgram(StepContext step, String role, @Nullable JobStage stage) {
    if (stage != null && stage.isProgram()) {
      step.prepareProgram(role, stage);
    }
  }

  @Override
  public boolean canWriteToStdout() {
    return true;
  }

  @Override
  public PartDirectory<Path> createDirectory(String name) {
    return new PartDirectory<>(
        new LocalOutputFileSystem(), tempDirectory, tempDirectory.createDirectory("step"), name);
  }

  @Override
  public void deleteDirectory(Path directory) {
    Directories.deleteRecursively(directory);
  }

  @Override
  public StepResult run(
      int number, List<List<Input>> inputs, List<Path> inputDirectories, Target target) {
    String directory = target.sink().getDirectory();
    // Programs write side files in the directory, so they get a local one.
    boolean isRemote = directory != null && Input.isRemote(directory);
    Path taskDirectory =
        isRemote
            ? tempDirectory.createDirectory("side")
            : directory == null ? null : Path.of(directory);
    StepContext step = new StepContext(context, number, inputs, inputDirectories, taskDirectory);
    List<Integer> order = step.measure(() -> runTasks(step, target.sink()));
    if (isRemote) {
      uploadSideFiles(requireNonNull(taskDirectory), target.sink());
    }
    if (number < context.job().steps().size()) {
      step.pool.reclaim();
    }
    return new StepResult(step.finish(), order);
  }

  static void uploadSideFiles(Path directory, PartSink sink) {
    try {
      for (String name : new LocalOutputFileSystem().listFilesRecursively(directory).keySet()) {
        try (OutputStream out = sink.open(name)) {
          Files.copy(directory.resolve(name), out);
        }
      }
    } catch (IOException e) {
      throw Failure.ofWrite(sink.describe(""), e);
    }
  }

  /** Runs the tasks of {@code step}. Returns its part numbers as {@link StepResult#partOrder}. */
  static List<Integer> runTasks(StepContext step, PartSink sink) {
    PartWriter parts = new PartWriter(sink, step.step.parts(), step.workers, step.pool);

    JobStage reducer = step.step.reducer();
    StageCommand fused = step.step.getFusedReducer();
    List<Integer> order = List.of();
    if (reducer == null) {
      order = MapOnlyStep.run(step, parts);
      step.counters.add(Counters.Name.MAP_OUTPUT, parts.getLineCount());
    } else if (fused != null) {
      FusedStep.run(step, fused, parts);
    } else {
      SortedStep.run(step, reducer, parts);
    }
    step.verify();
    return order;
  }
}
