package sluice.engine.spark;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sluice.engine.Counters;
import sluice.engine.driver.JobContext;
import sluice.engine.profile.StepProfile;
import sluice.engine.replay.EventReplayer;
import sluice.error.Failure;
import sluice.plan.properties.Property;
import sluice.planner.model.SideSteps;
import sluice.planner.model.StepPlan;
import sluice.stage.command.StageCommand;

/** Merges the reports of a step's tasks. */
final class ReportMerger {
  final Counters counters = new Counters();

  private final JobContext context;
  private final StepProfile profile;
  private final int allowedFailuresPercent;
  private final EventReplayer events;
  private final Set<String> sideFiles = new HashSet<>();
  private long failedSplitCount;

  ReportMerger(JobContext context, int stepNumber) {
    StepPlan step = context.job().steps().get(stepNumber - 1);
    this.context = context;
    this.profile = context.recorder().getProfile(stepNumber);
    this.allowedFailuresPercent = step.config().programs().mapFailuresPercent();
    this.events = new EventReplayer(step, context.console(), context.written());
    List<StageCommand> commands = TaskReport.listCommands(step);
    for (int index = 0; index < commands.size(); index++) {
      events.addStage(Integer.toString(index), commands.get(index));
    }

    // This also records their versions for -keep, before any task reads them.
    SideSteps.listSideFiles(step).forEach(this::recordSideFile);
  }

  /** Adds a task's report, and throws its failure, if any. Call it in the order of the tasks. */
  void addReport(TaskReport report) {
    counters.addAll(report.counters());
    events.printStderr(report.stderr().lines().toList());
    if (context.written() != null) {
      context.written().start();
    }
    report.events().forEach(events::replayEvent);
    if (report.problem() != null) {
      throw report.problem().toFailure();
    }
    report.sideFiles().forEach(this::recordSideFile);
    if (report.profile() != null) {
      report.profile().addTo(profile, report.index());
    }
    failedSplitCount += report.failedSplitCount();
  }

  private void recordSideFile(String name) {
    if (sideFiles.add(name)) {
      Path unused = context.sideFiles().apply(name);
    }
  }

  /** Runs the checks that span all the tasks of the map phase. */
  void verifyMapPhase() {
    if (100 * failedSplitCount > (long) allowedFailuresPercent * counters.getMapTaskCount()) {
      throw new Failure(
          "the mapper has failed on %d of %d splits, which is more than %d%%"
              .formatted(failedSplitCount, counters.getMapTaskCount(), allowedFailuresPercent),
          String.join("\n", counters.getNotes().stream().limit(5).toList())
              + "\nFix the mapper, or raise "
              + Property.MAP_FAILURES.key
              + ".");
    }
    events.verifyFields();
  }
}
