package sluice.engine.local;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import sluice.engine.Counters;
import sluice.engine.driver.JobContext;
import sluice.engine.output.PartSink;
import sluice.engine.output.PartWriter;
import sluice.engine.profile.StepProfile;
import sluice.exec.memory.MemoryPool;
import sluice.exec.run.TaskEventListener;
import sluice.exec.shuffle.Shuffle;
import sluice.exec.sort.Range;
import sluice.io.Input;
import sluice.io.memory.MmapBudget;
import sluice.planner.model.StepPlan;
import sluice.stage.command.StageCommand;

/** Runs a part of a step, as one task of a cluster: the mappers of some splits, or one reducer. */
public final class PartialStep implements AutoCloseable {
  /**
   * The part of step {@code number}, which is 1-based.
   *
   * @param splits empty unless the task runs mappers
   * @param mapTaskCount the number of splits in the whole step
   * @param inputDirectories the output directories of the earlier steps that the step reads
   * @param sideDirectory the local directory in which stages may write further output files
   */
  public record Settings(
      int number,
      List<SplitDescription> splits,
      int mapTaskCount,
      List<Path> inputDirectories,
      Path sideDirectory,
      long budgetBytes,
      int threadCount) {}

  private final StepContext context;
  private final Path sideDirectory;
  private final Shuffle shuffle;

  /** Prepares the task. {@code listeners} returns the listener for the events of a stage. */
  public PartialStep(
      JobContext job, Settings settings, Function<StageCommand, TaskEventListener> listeners) {
    StepPlan step = job.job().steps().get(settings.number - 1);
    MmapBudget mmapBudget = MemoryPool.newMmapBudget(settings.budgetBytes);
    Map<String, Input> inputsByName = new HashMap<>();
    List<PlannedSplit> splits = new ArrayList<>();
    for (SplitDescription split : settings.splits) {
      Input input =
          inputsByName.computeIfAbsent(
              split.location() + '\0' + split.name(),
              absent -> Input.of(split.name(), Input.parseLocation(split.location())));
      splits.add(split.toPlannedSplit(input, step, mmapBudget));
    }
    this.sideDirectory = settings.sideDirectory;
    this.context =
        new StepContext(
            job,
            settings.number,
            List.of(List.copyOf(inputsByName.values())),
            settings.inputDirectories,
            sideDirectory,
            new StepContext.Share(
                settings.budgetBytes,
                settings.threadCount,
                splits,
                settings.mapTaskCount,
                listeners));
    this.shuffle = context.newShuffle();
  }

  /** Returns the shuffle that {@link #map} fills and {@link #reduce} reads. */
  public Shuffle getShuffle() {
    return shuffle;
  }

  /** Maps the splits into the shuffle, or into {@code sink} if the step is map-only. */
  public void map(PartSink sink) {
    StageCommand fused = context.step.getFusedReducer();
    measure(() -> {
      if (context.step.reducer() == null) {
        LocalEngine.runTasks(context, sink);
      } else if (fused != null) {
        FusedStep.mapInto(context, fused, shuffle);
      } else {
        SortedStep.mapInto(context, shuffle);
      }
    });
  }

  /** Writes {@code part} from the shuffle, which has only the pairs of that part. */
  public void reduce(int part, PartSink sink) {
    StepPlan step = context.step;
    ReducePhase.Runner reducer =
        ReducePhase.newRunner("reducer", requireNonNull(step.reducer()), context);
    PartWriter parts = new PartWriter(sink, step.parts(), context.workers, context.pool);
    int partition = step.totalOrder() == null ? part : 0;
    boolean isSegmented = step.hasIndependentKeys() && parts.prefersSegments(1);
    List<Range> ranges =
        isSegmented
            ? shuffle.splitPartition(partition, parts.getSegmentBytes())
            : List.of(shuffle.getPartitionRange(partition));
    PartWriter.Content content =
        (segment, out, flush) ->
            ReducePhase.reduce(reducer, part, shuffle.open(ranges.get(segment)), out, context);
    if (context.profile != null) {
      context.profile.setReducers(step.getShuffle().reducerCount(), step.getFusedReducer() != null);
    }
    measure(() -> {
      if (isSegmented) {
        parts.writeSegments(part, ranges.size(), content);
      } else {
        parts.writeParts(1, index -> part, content);
      }
    });
    context.counters.add(Counters.Name.REDUCE_OUTPUT, parts.getLineCount());
  }

  private void measure(Runnable work) {
    context.measure(() -> {
      work.run();
      return context;
    });
  }

  /**
   * Copies the files that the stages have written to {@code sink}, and returns the task's counters.
   */
  public Counters finish(PartSink sink) {
    LocalEngine.uploadSideFiles(sideDirectory, sink);
    if (shuffle.getSpilledRecords() > 0) {
      context.counters.add(Counters.Name.SPILLED, shuffle.getSpilledRecords());
    }
    if (context.profile != null) {
      context.profile.addSpilled(
          new StepProfile.Volume(shuffle.getSpilledRecords(), shuffle.getSpilledBytes()));
    }
    return context.finish();
  }

  /** Returns the number of splits whose program has failed, and whose output is left out. */
  public int getFailedSplitCount() {
    return context.failedTaskCount.get();
  }

  @Override
  public void close() {
    shuffle.close();
  }
}
