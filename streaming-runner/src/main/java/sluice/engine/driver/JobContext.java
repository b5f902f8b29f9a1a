package sluice.engine.driver;

import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.engine.JobRecorder;
import sluice.engine.Progress;
import sluice.engine.process.ChildProcesses;
import sluice.engine.program.TaskDirectories;
import sluice.exec.console.Console;
import sluice.exec.run.WrittenFiles;
import sluice.planner.model.JobPlan;

/** The state shared by a job's steps. {@code written} is null if no rejects file is written. */
public record JobContext(
    JobPlan job,
    Console console,
    ChildProcesses children,
    TaskDirectories directories,
    Function<String, Path> sideFiles,
    @Nullable WrittenFiles written,
    Progress progress,
    JobRecorder recorder) {}
