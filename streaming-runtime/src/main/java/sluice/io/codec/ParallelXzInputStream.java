package sluice.io.codec;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.SeekableInputStream;
import org.tukaani.xz.SeekableXZInputStream;
import org.tukaani.xz.XZIOException;
import sluice.io.file.BulkInputStream;
import sluice.io.file.Futures;
import sluice.io.file.SeekableFile;

/**
 * Decodes the blocks of an xz file on several cores. {@code xz -T} writes such blocks, as xz does
 * by default from version 5.6 on.
 *
 * <p>The reading thread decodes a block itself if no other thread has been given it.
 */
public final class ParallelXzInputStream extends BulkInputStream {
  /** The largest block that is decoded ahead. At the default level, xz writes blocks of 24 MiB. */
  private static final int MAX_BLOCK_BYTES = 24 << 20;

  /** Reading this much shows that the caller needs more than the first lines. */
  private static final int HEAD_BYTES = 512 << 10;

  private static final int MAX_BUFFERED_BLOCKS =
      (int)
          Math.min(
              Math.min(Runtime.getRuntime().availableProcessors() + 1, 4),
              Runtime.getRuntime().maxMemory() / (8L * MAX_BLOCK_BYTES));

  /** A permit for each block that is decoded ahead, of all the files that this process reads. */
  private static final Semaphore BUFFERS = new Semaphore(MAX_BUFFERED_BLOCKS);

  private static final ForkJoinPool DECODERS =
      new ForkJoinPool(Math.min(Runtime.getRuntime().availableProcessors(), 4));

  private final SeekableFile file;
  private final AtomicLong compressedBytesRead;

  /** The decoder of the reading thread, which also has the file's index. */
  private final SeekableXZInputStream decoder;

  private final Queue<SeekableXZInputStream> idleDecoders = new ConcurrentLinkedQueue<>();

  /** The content of the blocks from {@link #nextBlock} on. */
  private final Queue<Future<byte[]>> pending = new ArrayDeque<>();

  private InputStream block = nullInputStream();
  private boolean isBlockBuffered;
  private int nextBlock;
  private long bytesRead;

  private ParallelXzInputStream(
      SeekableFile file, SeekableXZInputStream decoder, AtomicLong compressedBytesRead) {
    this.file = file;
    this.decoder = decoder;
    this.compressedBytesRead = compressedBytesRead;
  }

  /**
   * Opens {@code file}, and takes ownership of it. Returns null if it has only one block, or no
   * valid index: decoding it as a stream then shows where it is damaged.
   *
   * @param compressedBytesRead receives the size of each block that is read
   */
  public static @Nullable InputStream open(SeekableFile file, AtomicLong compressedBytesRead)
      throws IOException {
    InputStream content = null;
    try {
      SeekableXZInputStream decoder = new SeekableXZInputStream(new FileStream(file));
      if (decoder.getBlockCount() > 1 && decoder.getLargestBlockSize() <= MAX_BLOCK_BYTES) {
        content = new ParallelXzInputStream(file, decoder, compressedBytesRead);
      }
      return content;
    } catch (XZIOException | EOFException e) {
      return null;
    } finally {
      if (content == null) {
        file.close();
      }
    }
  }

  @Override
  public int read(byte[] array, int from, int length) throws IOException {
    int count;
    while ((count = block.read(array, from, length)) < 0 && nextBlock < decoder.getBlockCount()) {
      openNextBlock();
    }
    bytesRead += Math.max(0, count);
    submitBlocks();
    return count;
  }

  private void openNextBlock() throws IOException {
    releaseBlock();
    Future<byte[]> content = pending.poll();
    isBlockBuffered = content != null;
    compressedBytesRead.addAndGet(decoder.getBlockCompSize(nextBlock));
    int number = nextBlock++;
    submitBlocks();
    block =
        content != null
            ? new ByteArrayInputStream(Futures.awaitResult(content))
            : openBlock(decoder, number);
  }

  private void submitBlocks() {
    while (bytesRead >= HEAD_BYTES
        && nextBlock + pending.size() < decoder.getBlockCount()
        && BUFFERS.tryAcquire()) {
      int number = nextBlock + pending.size();
      FutureTask<byte[]> content = new FutureTask<>(() -> decodeBlock(number));
      pending.add(content);
      DECODERS.execute(content);
    }
  }

  private byte[] decodeBlock(int number) throws IOException {
    SeekableXZInputStream idle = idleDecoders.poll();
    SeekableXZInputStream in =
        idle != null ? idle : new SeekableXZInputStream(new FileStream(file));
    byte[] content = new byte[(int) in.getBlockSize(number)];
    openBlock(in, number).readNBytes(content, 0, content.length);
    idleDecoders.add(in);
    return content;
  }

  /**
   * Returns a block's content. The library verifies its checksum before it gives the last bytes.
   */
  private static InputStream openBlock(SeekableXZInputStream in, int number) throws IOException {
    in.seekToBlock(number);
    return BoundedInputStream.builder()
        .setInputStream(in)
        .setMaxCount(in.getBlockSize(number))
        .get();
  }

  private void releaseBlock() {
    block = nullInputStream();
    BUFFERS.release(isBlockBuffered ? 1 : 0);
    isBlockBuffered = false;
  }

  @Override
  public void close() throws IOException {
    releaseBlock();
    nextBlock = decoder.getBlockCount();
    for (Future<byte[]> content; (content = pending.poll()) != null; BUFFERS.release()) {
      content.cancel(/* mayInterruptIfRunning= */ false);
    }
    file.close();
  }

  /** One decoder's position in the file. */
  private static final class FileStream extends SeekableInputStream {
    private final SeekableFile file;
    private long position;

    FileStream(SeekableFile file) {
      this.file = file;
    }

    @Override
    public int read(byte[] array, int from, int length) throws IOException {
      int count = file.open(position, file.size()).read(array, from, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public int read() throws IOException {
      return file.open(position++, file.size()).read();
    }

    @Override
    public long length() {
      return file.size();
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public void seek(long offset) {
      position = offset;
    }
  }
}
