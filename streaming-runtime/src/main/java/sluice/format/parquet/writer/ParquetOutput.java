package sluice.format.parquet.writer;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.format.writer.Export;
import sluice.format.writer.ExportLayout;
import sluice.io.codec.Codec;
import sluice.types.schema.DataType;
import sluice.types.schema.Schema;

/**
 * What the Parquet files of one output share: the schema, the threads that encode row groups, and
 * their buffers. At most one row group for each thread is queued or being encoded, however many
 * files there are.
 */
public final class ParquetOutput {
  public static final String EXTENSION = ".parquet";

  private static final int MAX_BLOCK_BYTES = 256 << 10;
  private static final long MIN_ROW_GROUP_BYTES = 64 << 10;
  private static final long MAX_ROW_GROUP_BYTES = 128 << 20;

  /** A thread may have a row group being filled, one being encoded and one waiting for the file. */
  private static final int BUDGET_SHARES_PER_THREAD = 12;

  final Export export;
  final Schema lineSchema;
  final ExportLayout layout;
  final DataType rowType;
  final MessageType schema;
  final CompressionCodecName codec;
  public final int threadCount = Runtime.getRuntime().availableProcessors();

  /** The limit on the bytes of the lines of one row group. */
  final long maxRowGroupBytes;

  final int blockBytes;

  private final ThreadPoolExecutor executor;
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private final Semaphore freeThreads = new Semaphore(threadCount);
  private final Queue<Buffer> freeBlocks = new ConcurrentLinkedQueue<>();
  private final Queue<RowGroupEncoder> freeEncoders = new ConcurrentLinkedQueue<>();

  /**
   * Prepares an output for lines of {@code lineSchema}. It starts no thread.
   *
   * @param codec the page codec, or null for the default
   * @param memoryBytes the job's budget, of which the buffers take about a quarter
   * @throws sluice.error.UsageException if Parquet cannot store the columns, or lacks the codec
   */
  public ParquetOutput(Export export, Schema lineSchema, @Nullable Codec codec, long memoryBytes) {
    this.export = export;
    this.lineSchema = lineSchema;
    this.layout = ExportLayout.of(export, lineSchema);
    this.rowType = ParquetSchema.getRowType(layout);
    this.schema = ParquetSchema.toMessageType(rowType);
    this.codec = PageCompressor.toPageCodec(codec);
    long share = memoryBytes / BUDGET_SHARES_PER_THREAD / threadCount;
    this.maxRowGroupBytes = Math.max(MIN_ROW_GROUP_BYTES, Math.min(share, MAX_ROW_GROUP_BYTES));
    this.blockBytes = (int) Math.min(MAX_BLOCK_BYTES, maxRowGroupBytes / 4);
    this.executor =
        new ThreadPoolExecutor(
            threadCount,
            threadCount,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            ParquetOutput::newThread);
    executor.allowCoreThreadTimeOut(true);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "sluice-parquet");
    thread.setDaemon(true);
    return thread;
  }

  /** Returns a stream that converts lines to a Parquet file in {@code target}, and closes that. */
  public OutputStream open(OutputStream target) {
    if (!isStarted.getAndSet(true)) {
      // The footer's class is slow to initialize, which would otherwise follow the last row.
      executor.execute(() -> new ParquetMetadata(null, List.of()).getBlocks());
    }
    return new ParquetOutputStream(this, target);
  }

  /** Runs {@code task} on an encoding thread, and first waits until one is free. */
  public <T> Future<T> submit(Callable<T> task) {
    freeThreads.acquireUninterruptibly();
    return executor.submit(() -> {
      try {
        return task.call();
      } finally {
        freeThreads.release();
      }
    });
  }

  /** Returns an empty buffer for lines. */
  Buffer takeBlock() {
    Buffer block = freeBlocks.poll();
    return block != null ? block.clear() : new Buffer(blockBytes + blockBytes / 16);
  }

  /** Encodes {@code blocks}, which are then reused. */
  RowGroupEncoder.RowGroup encode(List<Buffer> blocks) throws IOException {
    RowGroupEncoder encoder = freeEncoders.poll();
    encoder = encoder != null ? encoder : new RowGroupEncoder(this);
    RowGroupEncoder.RowGroup rowGroup = encoder.encode(blocks);
    freeEncoders.add(encoder);
    blocks.stream().filter(block -> block.length() <= 2 * blockBytes).forEach(freeBlocks::add);
    return rowGroup;
  }
}
