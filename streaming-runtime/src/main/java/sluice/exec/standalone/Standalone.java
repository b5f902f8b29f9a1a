package sluice.exec.standalone;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.Stage;
import sluice.error.Messages;
import sluice.exec.console.BinaryOutput;
import sluice.exec.console.Console;
import sluice.exec.input.HadoopRules;
import sluice.exec.process.ProcessOwner;
import sluice.exec.run.StageRun;
import sluice.exec.run.Workspace;
import sluice.exec.run.WrittenFiles;
import sluice.exec.task.BlockOrderedStream;
import sluice.exec.task.TaskRunner;
import sluice.exec.thread.Workers;
import sluice.format.container.ContainerFormat;
import sluice.format.pair.PairWriter;
import sluice.format.pair.Protocol;
import sluice.io.Input;
import sluice.io.InputDirectories;
import sluice.io.InputLister;
import sluice.io.Split;
import sluice.io.TableFormatGuard;
import sluice.io.memory.MmapBudget;
import sluice.plan.HadoopTask;
import sluice.plan.TaskEnvironment;
import sluice.plan.properties.PropertyParser;
import sluice.stage.command.StageCommand;

/** Implements a stage's {@code main}, in a pipe or under hadoop-streaming. */
public final class Standalone {
  private final StageCommand command;
  private final Console console;
  private final TaskEnvironment settings;
  private final WrittenFiles writtenFiles;
  private final Workspace workspace;
  private final MmapBudget mmapBudget;

  private Standalone(StageCommand command, Console console) {
    this.command = command;
    this.console = console;
    this.writtenFiles = new WrittenFiles(command.getAllStages(), console, null);
    this.workspace = Workspace.of(console, writtenFiles);
    this.settings = PropertyParser.parseEnvironment(console.getEnvironment());
    // Mapped pages are resident, so a stage that has a table to limit maps none.
    boolean hasTable = !command.isMapper() || command.getCombiner() != null;
    this.mmapBudget = hasTable ? MmapBudget.NONE : new MmapBudget(2 * MmapBudget.WINDOW_BYTES);
  }

  /** Runs a stage on this process's streams, and exits. {@link Stage#run} finds this by name. */
  public static void main(Stage stage, String[] args) {
    Console console = ProcessOwner.acquire();
    try {
      ProcessOwner.exit(run(new StageCommand(stage, args), console));
    } catch (Exception | Error e) {
      ProcessOwner.exit(console.reportFailure("", e));
    }
  }

  /** Runs a command, and returns the exit status. */
  public static int run(StageCommand command, Console console) {
    try {
      if (command.getOptions().isHelpRequested()) {
        console.print(command.formatHelp());
      } else {
        new Standalone(command, console).run();
      }
      return 0;
    } catch (Exception | Error e) {
      return console.reportFailure(command.getName(), e);
    }
  }

  private void run() {
    HadoopRules.check(command, settings);
    if (command.getOutputProtocol() == Protocol.PARQUET) {
      BinaryOutput.requireRedirectedStdout(console, "--write parquet");
    }
    List<Split> splits = new ArrayList<>();
    TableFormatGuard tableGuard = new TableFormatGuard();
    for (String name : command.getInputFiles().isEmpty() ? List.of("-") : command.getInputFiles()) {
      if (InputDirectories.isIncompleteUpload(name)) {
        // The shell's glob matches such a file, and a job's glob does not.
        console.printMessage(
            command.getName(),
            "skipping " + Messages.toPrintable(name) + ": it is still being uploaded");
        continue;
      }
      if (name.equals("-")) {
        splits.add(createStdinSplit());
        writtenFiles.checkInput(splits.get(splits.size() - 1).getInput());
        continue;
      }
      for (Input file : findFiles(name, tableGuard)) {
        writtenFiles.checkInput(file);
        if (command.mustRead(file.getName())) {
          splits.add(createSplit(file));
        }
      }
    }
    ContainerFormat container = command.getContainerFormat();
    if (container != null) {
      container.collectDeclarations(splits.stream().map(Split::getInput).toList());
    }
    Split.scheduleAll(splits, /* seeks= */ container != null);
    for (StageCommand stage : command.getAllStages()) {
      for (String name : stage.getReferencedFiles()) {
        writtenFiles.checkSideFile(Input.parsePath(name));
      }
    }
    try (writtenFiles) {
      writtenFiles.open();
      if (command.isMapper()) {
        map(splits);
      } else {
        reduce(splits);
      }
    }
  }

  /** Returns the file {@code name}. A URI may be a directory or a glob, which no shell expands. */
  private static List<Input> findFiles(String name, TableFormatGuard tableGuard) {
    Path path = Input.parseLocation(name);
    if (Input.isRemote(path)) {
      return new InputLister(/* recursive= */ true).addPattern(path).getInputs();
    }
    tableGuard.checkPath(path);
    return List.of(Input.of(path));
  }

  /** Returns a split of {@code file}, which threads can read in parallel if it is splittable. */
  private Split createSplit(Input file) {
    return file.size() > Workers.SERIAL_BYTES && file.isSplittable(command.getCharset())
        ? Split.createRanges(file, List.of(file.size()), mmapBudget).get(0)
        : Split.of(file, command.getCharset());
  }

  /** Returns the split for stdin. Under Hadoop, a mapper's stdin is a range of a file. */
  private Split createStdinSplit() {
    HadoopTask task = command.isMapper() ? settings.hadoop() : null;
    String name = command.isMapper() ? requireNonNullElse(settings.inputFile(), "stdin") : "stdin";
    return Split.ofSuffix(
        Input.of(name, console.getStdin()),
        command.getCharset(),
        task == null ? 0 : task.splitStart());
  }

  private void map(List<Split> splits) {
    int columns = command.getKeyColumns();
    if (columns > 1 && settings.hadoop() == null && !command.getOutputProtocol().isTabular()) {
      console.printMessage(
          command.getName(),
          "each key has " + columns + " columns: give the reducer --keys " + columns);
    }
    StageCommand combinerCommand = command.getCombiner();
    StageRun mapper = newRun(command);
    mapper.readSchemaFiles(splits);
    if (Workers.resolveThreadCount(settings) > 1 && BlockOrderedStream.supports(command)) {
      new ParallelMap(mapper, console.getStdout()).map(splits);
      mapper.finish();
      return;
    }
    StageRun combiner = combinerCommand == null ? null : newRun(combinerCommand);
    PairWriter out = console.newStdoutWriter(settings.execution().separators().mapOutput());
    // Hadoop would add a tab to an empty line, which the reducer would then read as a pair.
    HadoopTask task = settings.hadoop();
    if (task != null && settings.feedsShuffle() && HadoopRules.isSluiceCommand(task.reducer())) {
      out.dropEmptyLines();
    }
    new TaskRunner(settings.execution(), workspace.pool(), new Flusher(out))
        .map(mapper, combiner, splits, out);
    out.flush();
    mapper.finish();
    if (combiner != null) {
      combiner.finish();
    }
  }

  private void reduce(List<Split> splits) {
    StageRun reducer = newRun(command);
    PairWriter out = console.newStdoutWriter(settings.execution().separators().reduceOutput());
    new TaskRunner(settings.execution(), workspace.pool(), null).reduce(reducer, splits, out);
    out.flush();
    reducer.finish();
  }

  private StageRun newRun(StageCommand stage) {
    return new StageRun(stage, settings, console, workspace, null);
  }

  /** Flushes after each batch, for slow sources such as {@code tail -f}. A lambda starts slower. */
  private record Flusher(PairWriter out) implements Runnable {
    @Override
    public void run() {
      out.flush();
    }
  }
}
