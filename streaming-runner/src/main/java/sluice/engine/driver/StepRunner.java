package sluice.engine.driver;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.engine.StepResult;
import sluice.engine.output.PartDirectory;
import sluice.engine.output.PartSink;
import sluice.engine.process.Cleanup;
import sluice.engine.process.TempDirectory;
import sluice.io.Input;

/** Runs the tasks of a job's steps, in this process or in others, for a {@link JobDriver}. */
public interface StepRunner {
  /** Creates the runner of a job. */
  interface Factory {
    /** {@code staging} is the staging directory of the job's output, or null for stdout. */
    StepRunner start(
        JobContext job,
        List<Input> inputs,
        @Nullable PartDirectory<Path> staging,
        TempDirectory localTemp,
        Cleanup cleanup);
  }

  /**
   * Where a step writes.
   *
   * @param sink receives the parts that this process writes
   * @param directory the directory behind {@code sink}, or null for stdout
   * @param isJobOutput whether the job's {@code -write} and {@code -splitBy} apply
   */
  record Target(PartSink sink, @Nullable PartDirectory<Path> directory, boolean isJobOutput) {}

  /** Fails if a program of the job cannot be found. It is called before the first step. */
  void checkPrograms();

  /** Returns whether the tasks can write to a {@link Target} that has no directory. */
  boolean canWriteToStdout();

  /** Creates a temporary directory that all tasks can reach. Messages call it {@code name}. */
  PartDirectory<Path> createDirectory(String name);

  /** Deletes a {@code directory} that {@link #createDirectory} has created. */
  void deleteDirectory(Path directory);

  /**
   * Runs step {@code number}, which is 1-based.
   *
   * @param inputs the input files of each mapper
   * @param inputDirectories the output directories of the earlier steps that it reads
   */
  StepResult run(int number, List<List<Input>> inputs, List<Path> inputDirectories, Target target);

  /**
   * Copies the last step's {@code checkpoint} to {@code staging}, in the job's output format.
   * Returns false to leave that to the driver.
   */
  default boolean tryCopyToOutput(Path checkpoint, PartDirectory<Path> staging) {
    return false;
  }

  /** Stops all tasks in other processes. It may be called more than once, and on any thread. */
  default void close() {}
}
