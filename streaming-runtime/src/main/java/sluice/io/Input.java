package sluice.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.error.Failure;
import sluice.error.Messages;
import sluice.error.UsageException;
import sluice.io.block.BlockSource;
import sluice.io.block.FileBlockSource;
import sluice.io.block.LineBlock;
import sluice.io.block.LineSplitter;
import sluice.io.block.StreamBlockSource;
import sluice.io.codec.Codec;
import sluice.io.codec.ParallelXzInputStream;
import sluice.io.file.Connectors;
import sluice.io.file.Directories;
import sluice.io.file.FileVersion;
import sluice.io.file.FileWindow;
import sluice.io.file.LocalFile;
import sluice.io.file.Prefetcher;
import sluice.io.file.RemoteFile;
import sluice.io.file.RemotePath;
import sluice.io.file.RemoteRoot;
import sluice.io.file.SeekableFile;
import sluice.io.memory.MmapBudget;

/** A file or a stream to be read as lines. */
public final class Input {
  private final String name;
  private final @Nullable Path file;
  private final @Nullable BasicFileAttributes attributes;
  private final long size;
  private final @Nullable InputStream stream;
  private final @Nullable Codec codec;
  private final @Nullable RemoteFile remote;
  private final AtomicLong bytesRead = new AtomicLong();

  /** The file's version when it was divided into ranges; null if it has not been. */
  private volatile @Nullable FileVersion pinnedVersion;

  private Input(
      String name,
      @Nullable Path file,
      @Nullable BasicFileAttributes attributes,
      long size,
      @Nullable InputStream stream,
      @Nullable Codec codec,
      @Nullable RemoteFile remote) {
    this.remote = remote;
    this.name = name;
    this.file = file;
    this.attributes = attributes;
    this.size = size;
    this.stream = stream;
    this.codec = codec;
  }

  /** Returns an input that reads {@code stream}, and is called {@code name} in messages. */
  public static Input of(String name, InputStream stream) {
    return of(name, stream, null);
  }

  /** Returns an input that reads a stream, which {@code codec} decompresses. */
  public static Input of(String name, InputStream stream, @Nullable Codec codec) {
    return new Input(name, null, null, 0, stream, codec, null);
  }

  /** Returns whether {@code name} is the URI of a remote file. */
  public static boolean isRemote(String name) {
    return !name.startsWith("file:/") && (name.contains("://") || name.startsWith("hdfs:/"));
  }

  /** Returns whether {@code path} is a {@link RemotePath}, without loading that class. */
  public static boolean isRemote(Path path) {
    return !path.getFileSystem().equals(FileSystems.getDefault());
  }

  /** Parses the name of a file to read or write: a local path, or a URI. */
  public static Path parseLocation(String name) {
    return isRemote(name)
        ? parseUri(name)
        : parsePath(name.startsWith("file:/") ? name.substring("file:".length()) : name);
  }

  /** Resolves {@code name} against {@code directory}, unless it is a URI. */
  public static Path resolveLocation(Path directory, String name) {
    return isRemote(name) ? parseUri(name) : directory.resolve(parsePath(name));
  }

  private static Path parseUri(String uri) {
    return RemoteRoot.parse(uri, Connectors.getCurrent());
  }

  /** Parses a command-line argument as a local path. */
  public static Path parsePath(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new UsageException(
          Messages.quote(name) + " cannot be a file's name here",
          "If it is not ASCII, start Java in a UTF-8 locale, such as LC_ALL=C.UTF-8.");
    }
  }

  /** Returns the input for a file, or fails if there is no such file. */
  public static Input of(Path file) {
    return of(file.toString(), file);
  }

  /** Returns the input for a file. {@code name} is used in messages, and chooses the codec. */
  public static Input of(String name, Path file) {
    BasicFileAttributes attributes;
    RemoteFile remote;
    try {
      attributes = Files.readAttributes(file, BasicFileAttributes.class);
      remote = isRemote(file) ? ((RemotePath) file).toRemoteFile() : null;
    } catch (IOException e) {
      throw Failure.of("cannot read " + Messages.toPrintable(name), e, "Check the name.");
    }
    if (attributes.isDirectory()) {
      throw new Failure(
          Messages.toPrintable(name) + " is a directory",
          "Name the files in it, or give it to sluice run as -input.");
    }
    long size = attributes.isRegularFile() ? attributes.size() : 0;
    // An empty file has no lines, even if its extension names a codec.
    boolean empty = attributes.isRegularFile() && size == 0;
    return new Input(name, file, attributes, size, null, empty ? null : Codec.of(name), remote);
  }

  /** Returns an input with the name and file of this one, but this uncompressed content. */
  public Input withContent(byte[] content) {
    return new Input(
        name, file, attributes, content.length, new ByteArrayInputStream(content), null, null);
  }

  /** Returns an input with the name and file of this one, whose lines come from a stream. */
  public Input withLines(InputStream lines) {
    return new Input(name, file, attributes, size, lines, null, null);
  }

  public String getName() {
    return name;
  }

  /** Returns the size on disk in bytes, or 0 if it is unknown. */
  public long size() {
    return size;
  }

  /** Returns the file, or null for a stream. */
  public @Nullable Path getFile() {
    return file;
  }

  /** Returns the remote file that this input reads, or null. */
  public @Nullable RemoteFile getRemoteFile() {
    return remote;
  }

  /** Returns whether any of {@code inputs} is remote. */
  public static boolean hasRemoteFile(List<Input> inputs) {
    for (Input input : inputs) {
      if (input.remote != null) {
        return true;
      }
    }
    return false;
  }

  /**
   * Fetches the start of each remote file of {@code inputs} ahead, for a caller that reads their
   * headers in order. With {@code seeks}, it reads their metadata by {@link #openSeekable}.
   */
  public static void prefetchHeaders(List<Input> inputs, boolean seeks) {
    if (hasRemoteFile(inputs)) {
      Prefetcher prefetcher = Prefetcher.createDefault();
      for (Input input : inputs) {
        if (input.remote != null && seeks) {
          input.remote.scheduleMetadata(prefetcher, 0);
        } else if (input.remote != null) {
          input.remote.scheduleHead(prefetcher);
        }
      }
    }
  }

  /** Returns the input's URI in the form that Hadoop passes to streaming programs. */
  public String getUri() {
    return file == null ? "stdin" : getUri(file);
  }

  /** Returns the URI of {@code file} in the form that Hadoop passes to streaming programs. */
  public static String getUri(Path file) {
    return isRemote(file) ? file.toString() : "file:" + file.toAbsolutePath().normalize();
  }

  /** Returns how many of the bytes on disk, or of a stream, have been read. */
  public long getBytesRead() {
    return bytesRead.get();
  }

  /** Returns the file key of {@link #getSourcePath}, or null if that is not a regular file. */
  public @Nullable Object getRegularFileKey() {
    if (attributes == null) {
      return Directories.getRegularFileKey(getSourcePath());
    }
    return attributes.isRegularFile() ? attributes.fileKey() : null;
  }

  /** Returns the file, or {@code /dev/stdin} for a stream. */
  public Path getSourcePath() {
    return file == null ? Path.of("/dev/stdin") : file;
  }

  /** Returns whether byte ranges of this input can be read independently in {@code charset}. */
  public boolean isSplittable(Charset charset) {
    return size > 0 && codec == null && charset.equals(UTF_8);
  }

  /**
   * Returns the first non-blank line, or no bytes if the first block has none. A line over the
   * record limit is truncated, but still exceeds the limit. This consumes a stream.
   */
  public Bytes readFirstLine() {
    LineBlock block = new LineBlock();
    try (BlockSource source =
        new Input(
                name,
                file,
                attributes,
                size,
                remote == null ? stream : remote.openHead(),
                codec,
                null)
            .open(UTF_8, LineBlock.DEFAULT_SIZE, null)) {
      source.next(block);
    } catch (IOException e) {
      return new Slice(); // The task that reads the file will fail too, and report where.
    } catch (BadRecordException tooLong) {
      return block.getContent();
    }
    block.findLines();
    do {
      if (!block.nextLine()) {
        return new Slice();
      }
      block.dropByteOrderMarks();
    } while (block.getLine().isBlank());
    return block.getLine();
  }

  /** Records the file's current version, because it will be opened more than once. */
  public void pinVersion() {
    if (remote != null) {
      return; // Each request names the version.
    }
    try (FileChannel channel = FileChannel.open(requireNonNull(file))) {
      pinnedVersion = FileVersion.of(channel, size);
      requirePinnedVersion(channel);
    } catch (IOException e) {
      throw newReadFailure(e);
    }
  }

  /** Throws if the file has changed since {@link #pinVersion}, or a remote read has failed. */
  public void requireUnchanged() {
    if (remote != null) {
      remote.requireNoFailure();
    } else if (pinnedVersion != null) {
      try (FileChannel channel = FileChannel.open(requireNonNull(file))) {
        requirePinnedVersion(channel);
      } catch (IOException e) {
        throw newReadFailure(e);
      }
    }
  }

  private void requirePinnedVersion(FileChannel channel) throws IOException {
    BasicFileAttributes original = requireNonNull(attributes);
    BasicFileAttributes current =
        Files.readAttributes(requireNonNull(file), BasicFileAttributes.class);
    if (!Objects.equals(current.fileKey(), original.fileKey())
        || (current.size() == size
            && !current.lastModifiedTime().equals(original.lastModifiedTime()))) {
      throw new FileVersion.FileChangedException();
    }
    requireNonNull(pinnedVersion).requireUnchanged(channel);
  }

  /**
   * Opens the lines that belong to the byte range {@code [start, end)} of a splittable input. A
   * range that covers the whole input includes bytes appended since listing, so that no line is
   * truncated.
   */
  public BlockSource open(long start, long end, int blockSize, MmapBudget mmapBudget)
      throws IOException {
    if (remote != null) {
      return new FileBlockSource(remote.openRange(start, end), start, end, blockSize, bytesRead);
    }
    FileChannel channel = FileChannel.open(requireNonNull(file));
    try {
      FileVersion version = pinnedVersion;
      boolean isWholeFile = start == 0 && end == size;
      long length = isWholeFile ? Math.max(size, channel.size()) : size;
      long to = isWholeFile ? length : end;
      if (version != null) {
        requirePinnedVersion(channel);
      } else if (length > blockSize) {
        version = FileVersion.of(channel, length);
      }
      boolean isLarge = to - start >= 2L * MmapBudget.WINDOW_BYTES;
      FileWindow window =
          new FileWindow(channel, length, version, isLarge ? mmapBudget : MmapBudget.NONE);
      return new FileBlockSource(window, start, to, blockSize, bytesRead);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /**
   * Opens the whole input, decompressed and as UTF-8. {@code lineSplitter} may split long lines.
   */
  public BlockSource open(Charset charset, int blockSize, @Nullable LineSplitter lineSplitter)
      throws IOException {
    return new StreamBlockSource(openAsUtf8(charset), blockSize, lineSplitter);
  }

  /** Opens the bytes of the whole input, decompressed and as UTF-8. */
  public InputStream openAsUtf8(Charset charset) throws IOException {
    InputStream content = openDecompressed();
    try {
      return charset.equals(UTF_8) ? content : Transcoder.toUtf8(content, charset);
    } catch (IOException e) {
      content.close();
      throw e;
    }
  }

  private InputStream openDecompressed() throws IOException {
    if (codec == Codec.XZ && size > 0 && stream == null && remote == null) {
      InputStream blocks = ParallelXzInputStream.open(openSeekable(0), bytesRead);
      if (blocks != null) {
        return blocks;
      }
    }
    InputStream raw = new CountingStream(openRaw());
    try {
      return codec == null ? raw : codec.decode(raw);
    } catch (IOException e) {
      raw.close();
      throw e;
    }
  }

  /** Opens a regular file for random access, by the reader of the split at {@code splitStart}. */
  public SeekableFile openSeekable(long splitStart) throws IOException {
    return remote != null ? remote.openSeekable(splitStart) : LocalFile.of(requireNonNull(file));
  }

  /** Opens the raw bytes, without decompression or transcoding. */
  public InputStream openRaw() throws IOException {
    if (stream != null || file == null) {
      return requireNonNull(stream);
    }
    if (remote != null) {
      return remote.openStream();
    }
    // A channel's stream seeks in available(), which fails on a named pipe.
    return requireNonNull(attributes).isRegularFile()
        ? Files.newInputStream(file)
        : new FileInputStream(file.toFile());
  }

  /** Returns the failure for an I/O error. It names no line, as decoders read ahead. */
  public Failure newReadFailure(IOException cause) {
    String printableName = Messages.toPrintable(name);
    if (cause instanceof FileVersion.FileChangedException) {
      return FileVersion.newChangedFailure(name);
    }
    if (cause instanceof CharacterCodingException) {
      return new Failure(
          printableName + " has bytes that its --charset does not allow",
          "Name the encoding that the file was saved in.");
    }
    if (codec == null || cause instanceof FileSystemException) {
      return Failure.of(
          "cannot read " + printableName, cause, "Check the file and its permissions.");
    }
    String problem =
        cause instanceof EOFException
            ? "is truncated"
            : "cannot be read: " + Messages.getReason(cause);
    return new Failure(
        printableName + ": the compressed data " + problem,
        "Copy or download the file again; if it is not a "
            + codec.getExtension()
            + " file, rename it.");
  }

  /** Counts the bytes of array reads; block sources and decoders use no other read method. */
  private final class CountingStream extends FilterInputStream {
    CountingStream(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] array, int from, int length) throws IOException {
      int count = in.read(array, from, length);
      bytesRead.addAndGet(Math.max(0, count));
      return count;
    }
  }

  /** A separate class, so that commons-io is loaded only for {@code --charset}. */
  private static final class Transcoder {
    static InputStream toUtf8(InputStream in, Charset charset) throws IOException {
      return ReaderInputStream.builder()
          .setReader(new InputStreamReader(in, charset.newDecoder()))
          .setCharset(UTF_8)
          .get();
    }
  }
}
