package sluice.format.parquet.writer;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Scan;
import sluice.io.file.Futures;

/**
 * Converts lines of cells, written in chunks of any size, to a Parquet file. Other threads encode
 * the row groups, whose boundaries depend only on the lines and the memory budget.
 */
final class ParquetOutputStream extends OutputStream {
  /** The size of the first row groups, so that the threads can share a file of modest size. */
  private static final long FIRST_ROW_GROUP_BYTES = 8 << 20;

  /** Later row groups have this fraction of the lines so far, as one thread encodes the last. */
  private static final int GROWTH_DIVISOR = 8;

  private final ParquetOutput output;
  private final OutputStream target;
  private final Queue<Future<RowGroupEncoder.RowGroup>> pending = new ArrayDeque<>();
  private List<Buffer> blocks = new ArrayList<>();
  private @Nullable Buffer block;
  private long rowGroupBytes;
  private long totalBytes;
  private @Nullable ParquetFileWriter file;

  /** Whether the stream is closed or a write has failed, after which it gets no footer. */
  private boolean isEnded;

  ParquetOutputStream(ParquetOutput output, OutputStream target) {
    this.output = output;
    this.target = target;
  }

  @Override
  public void write(byte[] array, int from, int length) throws IOException {
    int end = from + length;
    for (int start = from; start < end && !isEnded; ) {
      Buffer current = block != null ? block : output.takeBlock();
      // A block ends with the first line that reaches the block size.
      int freeBytes = Math.max(0, output.blockBytes - current.length());
      int lineEnd = Scan.indexOf(array, start + Math.min(freeBytes, end - start), end, '\n');
      block = current.append(array, start, Math.min(lineEnd + 1, end));
      start = lineEnd + 1;
      if (lineEnd < end) {
        isEnded = true;
        endBlock(current);
        isEnded = false;
      }
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  private void endBlock(Buffer fullBlock) throws IOException {
    blocks.add(fullBlock);
    block = null;
    rowGroupBytes += fullBlock.length();
    totalBytes += fullBlock.length();
    if (rowGroupBytes
        >= Math.min(
            output.maxRowGroupBytes,
            Math.max(FIRST_ROW_GROUP_BYTES, totalBytes / GROWTH_DIVISOR))) {
      List<Buffer> lines = blocks;
      pending.add(output.submit(() -> output.encode(lines)));
      blocks = new ArrayList<>();
      rowGroupBytes = 0;
    }
    while (!pending.isEmpty()
        && (pending.element().isDone() || pending.size() > output.threadCount)) {
      writeRowGroup(Futures.awaitResult(pending.remove()));
    }
  }

  private void writeRowGroup(RowGroupEncoder.RowGroup rowGroup) throws IOException {
    ParquetFileWriter writer = getFile();
    writer.startBlock(rowGroup.rowCount());
    for (ColumnChunk chunk : rowGroup.chunks()) {
      chunk.writeTo(writer, output.codec);
    }
    writer.endBlock();
  }

  private ParquetFileWriter getFile() throws IOException {
    if (file == null) {
      file =
          new ParquetFileWriter(
              new StreamFile(CloseShieldOutputStream.wrap(target)),
              output.schema,
              ParquetFileWriter.Mode.CREATE,
              output.maxRowGroupBytes,
              /* maxPaddingSize= */ 0,
              ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
              ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
              /* pageWriteChecksumEnabled= */ true);
      file.start();
    }
    return file;
  }

  /** Writes the remaining rows and the footer, and closes the target. */
  @Override
  public void close() throws IOException {
    try (target) {
      if (isEnded) {
        return;
      }
      isEnded = true;
      if (block != null) {
        blocks.add(block.array()[block.length() - 1] == '\n' ? block : block.append('\n'));
      }
      RowGroupEncoder.RowGroup last = blocks.isEmpty() ? null : output.encode(blocks);
      while (!pending.isEmpty()) {
        writeRowGroup(Futures.awaitResult(pending.remove()));
      }
      if (last != null) {
        writeRowGroup(last);
      }
      getFile().end(Map.of());
    }
  }

  /** Presents a stream, which cannot seek, as Apache's output file. */
  private record StreamFile(OutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      CountingOutputStream counted = new CountingOutputStream(new BufferedOutputStream(stream));
      return new DelegatingPositionOutputStream(counted) {
        @Override
        public long getPos() {
          return counted.getByteCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
