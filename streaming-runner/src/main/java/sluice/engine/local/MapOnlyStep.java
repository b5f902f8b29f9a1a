package sluice.engine.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import sluice.engine.output.PartWriter;
import sluice.exec.task.BlockOrderedStream;
import sluice.exec.thread.Workers;
import sluice.stage.command.StageCommand;

/** A step with no reducer, which writes one part for each split. */
final class MapOnlyStep {
  private MapOnlyStep() {}

  /** Runs {@code step}, and returns the part numbers in input order. */
  static List<Integer> run(StepContext step, PartWriter parts) {
    Mappers mappers = new Mappers(step);
    List<PlannedSplit> splits = step.splits;
    mappers.showProgress();
    PartWriter.Content content =
        (task, out, flush) -> mappers.map(splits.get(task), step.newRunner(flush), out);
    if (splits.stream().anyMatch(task -> task.pool() != null)) {
      parts.writeInterleaved(splits.size(), content);
      return List.of();
    }
    if (shouldShareBlocks(step, parts)) {
      for (PlannedSplit task : splits) {
        parts.writeBlocks(
            task.number(), step::newRunner, (runner, out) -> mappers.map(task, runner, out));
      }
    } else {
      step.timeMapPhase(
          () -> parts.writeParts(splits.size(), task -> splits.get(task).number(), content));
    }
    return splits.stream().map(PlannedSplit::number).toList();
  }

  /**
   * Returns whether the splits are too few for the threads, and each can use all of them instead.
   */
  private static boolean shouldShareBlocks(StepContext step, PartWriter parts) {
    int count = step.splits.size();
    return count < 4 * step.workers.getThreadCount()
        && step.workers.getThreadCount() > 1
        && step.step.config().input().isPlainLines()
        && step.splits.stream().anyMatch(task -> task.split().getLength() > Workers.SERIAL_BYTES)
        && step.splits.stream()
            .allMatch(task -> {
              StageCommand mapper = step.step.sources().get(task.sourceIndex()).mapper().command();
              // Streams are decoded serially, so several are faster with a thread each.
              return (count == 1
                      || (parts.hasPartFiles() && task.split().getInput().isSplittable(UTF_8)))
                  && task.split().getStart() == 0
                  && mapper != null
                  && BlockOrderedStream.supports(mapper);
            });
  }
}
