package sluice.io.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.SeekableFileInputStream;
import org.tukaani.xz.SeekableXZInputStream;
import org.tukaani.xz.XZIOException;
import org.tukaani.xz.XZOutputStream;
import sluice.io.file.LocalFile;

class ParallelXzInputStreamTest {
  private static final int BLOCK_BYTES = 150_000;
  private static final byte[] CONTENT = new byte[10 * BLOCK_BYTES + 17];

  static {
    Random random = new Random(1);
    for (int index = 0; index < CONTENT.length; index++) {
      CONTENT[index] = (byte) (index % 100 == 0 ? random.nextInt() : index % 7);
    }
  }

  @TempDir Path directory;

  private static byte[] compress(int blockBytes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (XZOutputStream out = new XZOutputStream(bytes, new LZMA2Options(0))) {
      for (int from = 0; from < CONTENT.length; from += blockBytes) {
        out.write(CONTENT, from, Math.min(blockBytes, CONTENT.length - from));
        out.endBlock();
      }
    }
    return bytes.toByteArray();
  }

  private InputStream open(byte[] compressed) throws IOException {
    Path file = Files.write(Files.createTempFile(directory, "", ".xz"), compressed);
    return ParallelXzInputStream.open(LocalFile.of(file), new AtomicLong());
  }

  @Test
  void readsBlocksOfConcatenatedStreamsInOrder() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    compressed.write(compress(BLOCK_BYTES));
    compressed.write(compress(CONTENT.length));
    try (InputStream in = open(compressed.toByteArray())) {
      assertThat(in.readNBytes(CONTENT.length)).isEqualTo(CONTENT);
      assertThat(in.readAllBytes()).isEqualTo(CONTENT);
    }
  }

  @Test
  void readsWhileOtherFilesUseAllBuffers() throws IOException {
    byte[] compressed = compress(BLOCK_BYTES);
    List<InputStream> streams = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      streams.add(open(compressed));
      streams.getLast().skipNBytes(5 * BLOCK_BYTES);
    }
    for (InputStream stream : streams.reversed()) {
      try (stream) {
        assertThat(stream.readAllBytes())
            .isEqualTo(Arrays.copyOfRange(CONTENT, 5 * BLOCK_BYTES, CONTENT.length));
      }
    }
  }

  @Test
  void declinesOneBlockAndTruncatedFile() throws IOException {
    byte[] compressed = compress(BLOCK_BYTES);
    assertThat(open(compress(CONTENT.length))).isNull();
    assertThat(open(Arrays.copyOf(compressed, compressed.length - 4))).isNull();
  }

  @Test
  void rejectsWrongChecksumOfEachBlock() throws IOException {
    byte[] compressed = compress(BLOCK_BYTES);
    Path file = Files.write(directory.resolve("valid.xz"), compressed);
    try (var index = new SeekableXZInputStream(new SeekableFileInputStream(file.toFile()))) {
      for (int block = 0; block < index.getBlockCount(); block++) {
        byte[] damaged = compressed.clone();
        damaged[(int) (index.getBlockCompPos(block) + index.getBlockCompSize(block) - 1)]++;
        try (InputStream in = open(damaged)) {
          assertThatThrownBy(in::readAllBytes).isInstanceOf(XZIOException.class);
        }
      }
    }
  }
}
