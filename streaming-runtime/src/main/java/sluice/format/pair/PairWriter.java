package sluice.format.pair;

import java.io.IOException;
import java.io.OutputStream;
import sluice.Emitter;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.error.Failure;
import sluice.types.vector.BatchSink;
import sluice.types.vector.PairBatch;

/** Writes pairs as lines. */
public final class PairWriter extends Emitter implements LineStream, BatchSink {
  private static final int FLUSH_BYTES = 64 << 10;

  /** A longer line that is appended in chunks is flushed before it is complete. */
  private static final int MAX_BUFFERED_BYTES = 1 << 20;

  private final OutputStream out;
  private final String name;
  private final Bytes separator;
  private final Buffer lines = new Buffer();
  private long lineCount;
  private boolean dropsEmptyLines;

  /** Creates a writer to {@code out}, whose name in messages is {@code name}. */
  public PairWriter(OutputStream out, String name, String separator) {
    this.out = out;
    this.name = name;
    this.separator = new Buffer().append(separator); // Its padding makes it faster to copy.
  }

  @Override
  public void emit(Bytes key, Bytes value) {
    lines.append(key).append(separator).append(value);
    endLine();
  }

  @Override
  public void emit(Bytes key, long value) {
    lines.append(key).append(separator).appendNumber(value);
    endLine();
  }

  @Override
  public void emitBatch(PairBatch pairs) {
    pairs.appendLines(separator, lines);
    lineCount += pairs.selection.count;
    if (lines.length() >= FLUSH_BYTES) {
      flush();
    }
  }

  @Override
  public void emitLine(Bytes line) {
    if (!dropsEmptyLines || !line.isEmpty()) {
      lines.append(line);
      endLine();
    }
  }

  /** Omits all subsequent empty lines. */
  public void dropEmptyLines() {
    dropsEmptyLines = true;
  }

  /** Returns the number of lines emitted. */
  public long getLineCount() {
    return lineCount;
  }

  @Override
  public void startPair(Bytes key) {
    lines.append(key).append(separator);
  }

  @Override
  public void append(Bytes chunk) {
    if (lines.append(chunk).length() >= MAX_BUFFERED_BYTES) {
      flush();
    }
  }

  @Override
  public void endLine() {
    lineCount++;
    if (lines.append('\n').length() >= FLUSH_BYTES) {
      flush();
    }
  }

  /** Writes the buffered lines to the stream. */
  public void flush() {
    if (lines.isEmpty()) {
      return;
    }
    try {
      out.write(lines.array(), 0, lines.length());

    } catch (IOException e) {
      throw toFailure(name, e);
    } finally {
      lines.clear();
    }
  }

  /** Converts {@code cause}, an error in writing to {@code name}, to a failure. */
  public static Failure toFailure(String name, IOException cause) {
    return ClosedPipeException.isBrokenPipe(cause)
        ? new ClosedPipeException()
        : Failure.ofWrite(name, cause);
  }
}
