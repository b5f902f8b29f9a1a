package sluice.engine.profile;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sluice.exec.run.StageRun;
import sluice.exec.task.TaskRunner;
import sluice.exec.thread.Workers;

/**
 * Divides the time of a step's threads among its stages and the work around them. It samples their
 * stacks, as the stages of a thread interleave too finely to be timed.
 */
public final class ThreadSampler implements AutoCloseable {
  private static final long INTERVAL_MILLIS = 10;

  /** What a thread is doing. */
  private enum Activity {
    READING("(reading input)"),
    SPILLING("(spilling)"),
    SORTING("(sorting and merging)"),
    COMBINING("(combining)"),
    WRITING("(writing output)"),

    /** Running a stage's own code, or else splitting lines for a program. */
    STAGE("(splitting lines)"),

    /** Waiting for another thread or for a program. */
    IDLE(null);

    private final @Nullable String label;

    Activity(@Nullable String label) {
      this.label = label;
    }
  }

  /** Activities by prefix of a class name. The innermost stack frame that has a rule decides. */
  private static final List<Map.Entry<String, Activity>> RULES =
      List.of(
          Map.entry("sluice.engine.program.", Activity.IDLE),
          Map.entry("sluice.exec.thread.", Activity.IDLE),
          Map.entry("sluice.io.block.BlockSequencer", Activity.IDLE),
          Map.entry("sluice.io.block.FileBlockSource", Activity.READING),
          Map.entry("sluice.io.block.StreamBlockSource", Activity.READING),
          Map.entry("sluice.io.file.", Activity.READING),
          Map.entry("sluice.exec.sort.SpillFile", Activity.SPILLING),
          Map.entry("sluice.exec.shuffle.", Activity.SORTING),
          Map.entry("sluice.exec.aggregate.", Activity.COMBINING),
          Map.entry("sluice.format.pair.PairWriter", Activity.WRITING),
          Map.entry("sluice.engine.output.", Activity.WRITING),
          Map.entry("sluice.exec.task.", Activity.STAGE));

  private final StepProfile profile;
  private final Map<Thread, TaskRunner> runnersByThread = new ConcurrentHashMap<>();
  private boolean closed;

  /** Starts to add samples to {@code profile}. */
  public ThreadSampler(StepProfile profile) {
    this.profile = profile;
    Workers.startThread("sluice-profile", this::sampleUntilClosed);
  }

  /** Samples the calling thread, which uses {@code runner} from now on. */
  public void register(TaskRunner runner) {
    runnersByThread.put(Thread.currentThread(), runner);
  }

  private synchronized void sampleUntilClosed() {
    try {
      for (long previousNanos = System.nanoTime(); !closed; ) {
        wait(INTERVAL_MILLIS);
        long nanos = System.nanoTime();
        sampleThreads(nanos - previousNanos);
        previousNanos = nanos;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void sampleThreads(long nanos) {
    runnersByThread.keySet().removeIf(thread -> !thread.isAlive());
    runnersByThread.forEach((thread, runner) -> {
      String activity = classifyStack(thread.getStackTrace(), runner.getCurrentStage());
      if (activity != null) {
        profile.addStageTime(activity, nanos);
      }
    });
  }

  /** Returns the name to which the time of {@code stack} is added, or null if it is idle. */
  static @Nullable String classifyStack(StackTraceElement[] stack, @Nullable StageRun stage) {
    for (StackTraceElement frame : stack) {
      for (Map.Entry<String, Activity> rule : RULES) {
        if (frame.getClassName().startsWith(rule.getKey())) {
          return rule.getValue() == Activity.STAGE && stage != null
              ? stage.getCommand().getName()
              : rule.getValue().label;
        }
      }
    }
    return null;
  }

  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
    profile.endPhase();
  }
}
