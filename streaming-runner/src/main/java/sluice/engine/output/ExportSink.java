package sluice.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;
import sluice.exec.console.BinaryOutput;
import sluice.exec.console.Console;
import sluice.exec.memory.MemoryPool;
import sluice.format.csv.CsvContext;
import sluice.format.export.ExportStream;
import sluice.format.pair.PairWriter;
import sluice.format.parquet.writer.ParquetOutput;
import sluice.io.InputDirectories;
import sluice.io.codec.Codec;
import sluice.io.file.Futures;
import sluice.planner.model.JobExport;
import sluice.planner.model.JobPlan;

/** Converts the parts of a job's last step to the {@code -write} format, for another sink. */
public final class ExportSink implements PartSink {
  private final PartSink sink;
  private final JobExport export;
  private final Console console;
  private final CsvContext csvContext;

  /** Null for a text format. */
  private final @Nullable ParquetOutput parquet;

  /** Whether parts are partition files, which are complete when closed and never discarded. */
  private final boolean isPartitioned;

  /** The partition files that the encoding threads are finishing. */
  private final Queue<Future<?>> closingFiles = new ConcurrentLinkedQueue<>();

  /** The closed streams whose header depends on the rows of all the parts, by part. */
  private final Map<String, ExportStream> suspendedStreams = new ConcurrentHashMap<>();

  /** The stream for all the parts, if they are concatenated under one header. */
  private @Nullable OutputStream sharedStream;

  /** Returns the sink for the last step of a job whose output goes to {@code sink}. */
  public static PartSink of(JobPlan job, PartSink sink, Console console) {
    return of(job, sink, console, null);
  }

  /**
   * As the other {@code of}, for a task that shares the members of {@code csvContext} with others.
   */
  public static PartSink of(
      JobPlan job, PartSink sink, Console console, @Nullable CsvContext csvContext) {
    PartSink files =
        job.export() == null ? sink : new ExportSink(sink, job.export(), job, console, csvContext);
    return job.splitBy() == null ? files : new PartitionSink(files, job.splitBy(), job);
  }

  private ExportSink(
      PartSink sink,
      JobExport export,
      JobPlan job,
      Console console,
      @Nullable CsvContext csvContext) {
    this.sink = sink;
    this.export = export;
    this.console = console;
    this.isPartitioned = job.splitBy() != null;
    this.parquet =
        export.isParquet()
            ? export.createParquetOutput(MemoryPool.getJobBudget(job.memoryLimitBytes()))
            : null;
    if (parquet != null && sink.getDirectory() == null) {
      BinaryOutput.requireRedirectedStdout(console, "-write parquet");
    }
    this.csvContext = csvContext != null ? csvContext : new CsvContext(job.tempDirectory());
  }

  @Override
  public OutputStream open(String part) throws IOException {
    if (sink.getDirectory() == null) {
      return CloseShieldOutputStream.wrap(getSharedStream());
    }
    if (!isPart(part)) {
      return sink.open(part);
    }
    return newExportStream(part);
  }

  private OutputStream getSharedStream() throws IOException {
    if (sharedStream == null) {
      sharedStream = newExportStream("");
    }
    return sharedStream;
  }

  private OutputStream newExportStream(String part) throws IOException {
    if (parquet != null) {
      OutputStream file = parquet.open(sink.open(getFileName(part)));
      return isPartitioned ? closeInBackground(file, parquet, describe(part)) : file;
    }
    ExportStream stream =
        new ExportStream(
            export.export(), export.columns(), csvContext, () -> openFile(part), describe(part));
    return new ProxyOutputStream(stream) {
      @Override
      public void close() throws IOException {
        stream.close();
        if (stream.isSuspended()) {
          suspendedStreams.put(part, stream);
        }
      }
    };
  }

  /** One thread writes a part's partitions in turn, so other threads encode each at its close. */
  private OutputStream closeInBackground(OutputStream file, ParquetOutput output, String name) {
    return new ProxyOutputStream(file) {
      private boolean isClosed;

      @Override
      public void close() throws IOException {
        if (!isClosed) {
          isClosed = true;
          closingFiles.add(output.submit(() -> closeFile(file, name)));
          awaitClosingFiles(2 * output.threadCount);
        }
      }
    };
  }

  private static boolean closeFile(OutputStream file, String name) {
    try {
      file.close();
      return true;
    } catch (IOException e) {
      throw PairWriter.toFailure(name, e);
    }
  }

  /**
   * Waits until at most {@code count} files are unfinished, and rethrows the error of any other.
   */
  private void awaitClosingFiles(int count) throws IOException {
    for (Future<?> file; closingFiles.size() > count && (file = closingFiles.poll()) != null; ) {
      Futures.awaitResult(file);
    }
  }

  private OutputStream openFile(String part) throws IOException {
    Codec codec = export.codec();
    OutputStream stored = sink.open(getFileName(part));
    return codec == null ? stored : codec.encode(stored);
  }

  /** Returns false for a task's side files, which are not converted. */
  private static boolean isPart(String name) {
    return name.matches("([^/=]+=[^/]*/)*part-\\d+");
  }

  private String getFileName(String part) {
    return isPart(part) ? part + export.getExtension() : part;
  }

  @Override
  public void discard(String part) throws IOException {
    if (suspendedStreams.remove(part) == null) {
      sink.discard(getFileName(part));
    }
  }

  @Override
  public String describe(String part) {
    return sink.describe(getFileName(part));
  }

  @Override
  public @Nullable String getDirectory() {
    return sink.getDirectory();
  }

  @Override
  public void finish() {
    try {
      awaitClosingFiles(0);
      if (sink.getDirectory() == null) {
        getSharedStream().close();
      } else if (export.createLayout().hasHeader()) {
        sink.open(InputDirectories.HEADER_MARKER).close();
      }
    } catch (IOException e) {
      throw PairWriter.toFailure(sink.describe(InputDirectories.HEADER_MARKER), e);
    }
    try (csvContext) {
      suspendedStreams.forEach(this::finishStream);
    }
    csvContext.formulas.reportCount(message -> console.printMessage("run", message));
  }

  private void finishStream(String part, ExportStream stream) {
    try {
      stream.finish();
    } catch (IOException e) {
      throw PairWriter.toFailure(describe(part), e);
    }
  }
}
