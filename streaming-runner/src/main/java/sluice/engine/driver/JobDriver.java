package sluice.engine.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.engine.Expectations;
import sluice.engine.JobLifecycle;
import sluice.engine.JobRecorder;
import sluice.engine.Progress;
import sluice.engine.StepEngine;
import sluice.engine.StepResult;
import sluice.engine.checkpoint.StepCheckpointStore;
import sluice.engine.checkpoint.StepScheduler;
import sluice.engine.driver.StepRunner.Target;
import sluice.engine.output.ExportSink;
import sluice.engine.output.OutputCommitter;
import sluice.engine.output.OutputRecovery;
import sluice.engine.output.PartCopier;
import sluice.engine.output.PartDirectory;
import sluice.engine.output.PartSink;
import sluice.engine.output.StandardOutput;
import sluice.engine.process.ChildProcesses;
import sluice.engine.process.Cleanup;
import sluice.engine.process.TempDirectory;
import sluice.engine.program.TaskDirectories;
import sluice.exec.console.Console;
import sluice.exec.run.WrittenFiles;
import sluice.io.Input;
import sluice.io.InputDirectories;
import sluice.planner.OverwriteGuard;
import sluice.planner.model.JobPlan;
import sluice.planner.model.SideSteps;
import sluice.planner.model.Source;
import sluice.planner.model.StepPlan;
import sluice.planner.path.InputFiles;

/** Lists a job's inputs, has a {@link StepRunner} run its steps, and commits its output. */
public final class JobDriver implements StepEngine {
  private final JobPlan job;
  private final Cleanup cleanup;
  private final TempDirectory tempDirectory;
  private final JobContext context;
  private final OverwriteGuard files;
  private final WrittenFiles written;

  /** The input files by step and mapper, excluding the outputs of earlier steps. */
  private final List<List<List<Input>>> inputs = new ArrayList<>();

  private final Map<Integer, PartDirectory<Path>> temporaryOutputs = new HashMap<>();
  private volatile Consumer<String> sideFileListener = name -> {};
  private final @Nullable OutputCommitter<Path> committer;
  private final @Nullable PartDirectory<Path> staging;
  private final PartSink output;
  private final StepRunner steps;

  private JobDriver(
      JobPlan job,
      Console console,
      JobRecorder recorder,
      Cleanup cleanup,
      StepRunner.Factory runnerFactory) {
    this.tempDirectory = new TempDirectory(job.tempDirectory(), "sluice-");
    ChildProcesses children = new ChildProcesses();

    this.job = job;
    this.cleanup = cleanup;
    OutputRecovery.recoverInputs(OutputRecovery.listInputs(job));
    List<Input> allInputs = new ArrayList<>();
    for (StepPlan step : job.steps()) {
      List<List<Input>> stepInputs = new ArrayList<>();
      for (Source source : step.sources()) {
        List<Input> found =
            InputFiles.findInputs(
                source.inputs(), step.config().input().recursive(), console.getStdin());
        stepInputs.add(source.mapper().selectInputs(found));
        allInputs.addAll(found);
      }
      inputs.add(stepInputs);
    }
    this.files = new OverwriteGuard(job, allInputs, console.getEnvironment());
    this.written = files.checkWrites(console);
    cleanup.add(tempDirectory::close);
    JobPlan withLocalFiles = ShippedFileDownloader.downloadFiles(job, tempDirectory);
    TaskDirectories directories = new TaskDirectories(withLocalFiles, tempDirectory, children);
    Map<String, Integer> sideSteps = SideSteps.findAll(job);
    Function<String, Path> sideFiles =
        name -> {
          if (sideSteps.containsKey(name)) {
            return getOutputDirectory(sideSteps.get(name));
          }
          sideFileListener.accept(name);
          return files.recordRead(
              Input.isRemote(name) ? Input.parseLocation(name) : directories.find(name));
        };
    this.context =
        new JobContext(
            withLocalFiles,
            console,
            children,
            directories,
            sideFiles,
            written,
            new Progress(console, job.report().quiet()),
            recorder);
    cleanup.add(context.progress()::close);
    String name = job.output();
    this.committer = name == null ? null : newCommitter(name, OutputCommitter.Options.of(job));
    this.staging = committer == null ? null : committer.createStagingSink();
    this.output =
        ExportSink.of(
            job,
            staging == null ? new StandardOutput(console, context.progress()) : staging,
            console);
    this.steps = runnerFactory.start(context, allInputs, staging, tempDirectory, cleanup);
  }

  private OutputCommitter<Path> newCommitter(String name, OutputCommitter.Options options) {
    return OutputCommitter.of(
        name,
        options,
        files.getReadFiles(),
        files.getShippedDirectories(),
        job.tempDirectory(),
        cleanup);
  }

  /**
   * Runs {@code job}, and returns the result of each step. A failure leaves no new output directory
   * and no files but the {@code -keep} checkpoints.
   */
  public static List<StepResult> run(
      JobPlan job, Console console, JobRecorder recorder, StepRunner.Factory runnerFactory) {
    return JobLifecycle.run(
        job, cleanup -> new JobDriver(job, console, recorder, cleanup, runnerFactory).run());
  }

  private List<StepResult> run() {
    registerProgramShutdown();
    steps.checkPrograms();
    List<StepResult> results;
    try (written) {
      written.open();
      StepCheckpointStore<Path> checkpoint =
          job.checkpointRoot() == null
              ? null
              : StepCheckpointStore.open(job, written, context.console(), cleanup);
      results = StepScheduler.run(job, this, checkpoint, context.recorder());
      StepResult last = results.get(results.size() - 1);
      if (checkpoint != null
          && staging != null
          && steps.tryCopyToOutput(getOutputDirectory(job.steps().size()), staging)) {
        output.finish();
      } else if (checkpoint != null) {
        checkpoint.copyToOutput(last, output, context.progress());
      } else if (stagesStdout()) {
        copyToStdout(last);
      } else {
        output.finish();
      }
      written.start();
    }
    if (committer != null) {
      committer.commitAndReport(job, context.console());
    }
    return results;
  }

  /** Returns whether the last step's parts wait in a temporary directory, as for -expect. */
  private boolean stagesStdout() {
    return job.output() == null
        && (!steps.canWriteToStdout()
            || !job.steps().get(job.steps().size() - 1).expectations().isEmpty());
  }

  private void copyToStdout(StepResult last) {
    PartDirectory<Path> parts = requireNonNull(temporaryOutputs.get(job.steps().size()));
    try {
      PartCopier.copy(
          parts.files(), parts.directory(), last.partOrder(), output, context.progress());
    } catch (IOException e) {
      throw tempDirectory.toFailure(e);
    }
  }

  /** Makes the cleanup kill the programs before it deletes the directories registered so far. */
  private void registerProgramShutdown() {
    cleanup.add(context.children()::close);
    cleanup.add(steps::close);
  }

  @Override
  public StepResult run(int number) {
    String checkpoint = job.getCheckpointDirectory(number);
    if (checkpoint != null) {
      OutputCommitter<Path> directory =
          newCommitter(checkpoint, OutputCommitter.Options.CHECKPOINT);
      PartDirectory<Path> sink = directory.createStagingSink();
      registerProgramShutdown();
      StepResult result = runStep(number, new Target(sink, sink, /* isJobOutput= */ false));
      directory.commit();
      return result;
    }
    if (number == job.steps().size() && !stagesStdout()) {
      return runStep(number, new Target(output, staging, /* isJobOutput= */ true));
    }
    PartDirectory<Path> directory = steps.createDirectory(job.describeOutput(number));
    temporaryOutputs.put(number, directory);
    return runStep(number, new Target(directory, directory, /* isJobOutput= */ false));
  }

  private Path getOutputDirectory(int number) {
    String checkpoint = job.getCheckpointDirectory(number);
    return checkpoint != null
        ? Input.parseLocation(checkpoint).toAbsolutePath()
        : requireNonNull(temporaryOutputs.get(number)).directory();
  }

  @Override
  public void discardOutput(int number) {
    steps.deleteDirectory(getOutputDirectory(number));
  }

  @Override
  public InputStream openPart(int number, String part) throws IOException {
    return Input.of(getOutputDirectory(number).resolve(part)).openAsUtf8(UTF_8);
  }

  @Override
  public List<Input> getInputs(int number) {
    return inputs.get(number - 1).stream().flatMap(List::stream).toList();
  }

  @Override
  public void setSideFileListener(Consumer<String> listener) {
    sideFileListener = listener;
  }

  private StepResult runStep(int number, Target target) {
    List<List<Input>> inputsBySource = new ArrayList<>();
    List<Path> directories = new ArrayList<>();
    for (Source source : job.steps().get(number - 1).sources()) {
      List<Input> sourceInputs = new ArrayList<>(inputs.get(number - 1).get(inputsBySource.size()));
      for (int earlier : source.steps()) {
        directories.add(getOutputDirectory(earlier));
        sourceInputs.addAll(
            InputDirectories.listInputs(job.describeOutput(earlier), getOutputDirectory(earlier)));
      }
      inputsBySource.add(sourceInputs);
    }
    StepResult result = steps.run(number, inputsBySource, directories, target);
    Expectations.verifyCounters(job, number, result.counters());
    return result;
  }
}
