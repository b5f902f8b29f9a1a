package sluice.format.parquet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import sluice.bytes.Scan;
import sluice.error.Messages;
import sluice.format.container.MemoryLimit;

/**
 * Reads a column chunk one page at a time, and sets up the decoders of each page. Apache's page
 * reader needs Hadoop, and loads a whole row group at whatever sizes the file states.
 */
final class PageReader {
  /** Decodes a page's repetition or definition levels. */
  interface LevelDecoder {
    /** Decodes the next {@code count} levels into the start of {@code out}. */
    void read(int[] out, int count) throws IOException;

    /** Skips the next {@code count} levels if they are all known to be {@code level}. */
    default boolean skipRepeats(int level, int count) throws IOException {
      return false;
    }
  }

  /** The buffer for a compressed page, which all the columns of a file reader use in turn. */
  static final class SharedBuffer {
    private byte[] bytes = {};
  }

  /** The spare bytes after a page, so that decoders can read whole words. */
  private static final int PADDING = 2 * Long.BYTES;

  private static final LevelDecoder ZERO_LEVELS = (out, count) -> Arrays.fill(out, 0, count, 0);

  final SchemaNode column;
  final ValueType type;
  private final MemoryLimit memory;
  private final SharedBuffer compressed;
  private InputStream chunk = InputStream.nullInputStream();
  private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  private long remainingInChunk;
  private byte[] page = {};
  private byte[] levelBytes = {};

  /** The index in {@link #page} of the next section of levels or values. */
  private int position;

  private byte[] dictionaryPage = {};
  private long[] dictionary = {};

  /** The byte length of the longest entry of the {@link #dictionary}. */
  int maxEntryLength;

  private boolean hasPlainEntries;

  /** The unread values of the current page, nulls included. The caller subtracts what it reads. */
  int remainingInPage;

  LevelDecoder repetitionLevels = ZERO_LEVELS;
  private LevelDecoder definitionLevels = ZERO_LEVELS;
  ValueDecoder values;

  PageReader(SchemaNode column, MemoryLimit memory, SharedBuffer compressed) throws IOException {
    this.column = column;
    this.memory = memory;
    this.compressed = compressed;
    this.type = new ValueType(column.element);
    this.values = new ValueDecoder.Plain(type, new byte[PADDING], 0, 0);
  }

  /** Starts to read the chunk that {@code metadata} describes from {@code in}. */
  void open(ColumnMetaData metadata, InputStream in) throws IOException {
    chunk = new BufferedInputStream(in);
    codec = metadata.codec;
    remainingInChunk = metadata.num_values;
    remainingInPage = 0;
    resizeDictionary(0);
  }

  /** Reads pages until one has unread values. Returns false at the end of the chunk. */
  boolean ensureValues() throws IOException {
    while (remainingInPage == 0 && remainingInChunk > 0) {
      readPage();
    }
    return remainingInPage > 0;
  }

  /**
   * Returns whether all the current page's values are known to be {@linkplain Scan#isPlain plain}.
   */
  boolean hasPlainValues() {
    return hasPlainEntries && values instanceof ValueDecoder.DictionaryIds;
  }

  /** Skips {@code count} definition levels if all their values are known to be present. */
  boolean skipPresentLevels(int count) throws IOException {
    return column.definitionLevel == 0
        || definitionLevels.skipRepeats(column.definitionLevel, count);
  }

  /** Decodes {@code count} definition levels, and returns how many of their values are present. */
  int readDefinitionLevels(int[] out, int count) throws IOException {
    definitionLevels.read(out, count);
    int maxLevel = column.definitionLevel;
    int nullCount = 0;
    int excess = 0;
    for (int i = 0; i < count; i++) {
      nullCount += (out[i] - maxLevel) >>> (Integer.SIZE - 1);
      excess |= maxLevel - out[i];
    }
    if (excess < 0) {
      throw new IOException("a definition level is too high");
    }
    return count - nullCount;
  }

  private void readPage() throws IOException {
    PageHeader header = Util.readPageHeader(chunk);
    int size = header.compressed_page_size;
    compressed.bytes = ensureCapacity(compressed.bytes, size);
    if (chunk.readNBytes(compressed.bytes, 0, size) < size) {
      throw new EOFException();
    }
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(compressed.bytes, 0, size);
      if ((int) checksum.getValue() != header.crc) {
        throw new IOException("the checksum of a page is wrong");
      }
    }
    switch (header.type) {
      case DICTIONARY_PAGE -> readDictionary(header);
      case DATA_PAGE -> readDataPage(header, header.data_page_header);
      case DATA_PAGE_V2 -> readDataPage(header, header.data_page_header_v2);
      case INDEX_PAGE -> {}
    }
  }

  private byte[] ensureCapacity(byte[] array, int size) throws IOException {
    if (size < 0) {
      throw new IOException("a page has a negative size");
    }
    long growth = (long) size + PADDING - array.length;
    if (growth <= 0) {
      return array;
    }
    memory.reserveBytes(growth, "a page of " + Messages.quote(column.name));
    return new byte[Math.addExact(size, PADDING)];
  }

  private void readDictionary(PageHeader header) throws IOException {
    int entryCount = header.dictionary_page_header.num_values;
    int size = header.uncompressed_page_size;
    if (entryCount < 0 || entryCount > size) {
      throw new IOException("a dictionary has more entries than bytes");
    }
    resizeDictionary(entryCount);
    // Numbers are copied out of the page, so only a dictionary of bytes needs a buffer to itself.
    dictionaryPage = ensureCapacity(dictionaryPage, type.isBytes ? size : 0);
    page = ensureCapacity(page, type.isBytes ? 0 : size);
    byte[] bytes = type.isBytes ? dictionaryPage : page;
    PageCodec.decompress(codec, compressed.bytes, 0, header.compressed_page_size, bytes, size);
    createValueDecoder(Encoding.PLAIN, bytes, 0, size, entryCount).read(dictionary, entryCount);
    for (int i = 0; type.isBytes && i < entryCount; i++) {
      int length = ValueDecoder.getEnd(dictionary[i]) - ValueDecoder.getStart(dictionary[i]);
      maxEntryLength = Math.max(maxEntryLength, length);
      hasPlainEntries &=
          Scan.isPlain(
              bytes, ValueDecoder.getStart(dictionary[i]), ValueDecoder.getEnd(dictionary[i]));
    }
  }

  private void resizeDictionary(int entryCount) throws IOException {
    memory.reserveBytes(
        (long) Long.BYTES * (entryCount - dictionary.length),
        "the dictionary of " + Messages.quote(column.name));
    dictionary = new long[entryCount];
    maxEntryLength = 0;
    hasPlainEntries = true;
  }

  private void readDataPage(PageHeader header, DataPageHeader data) throws IOException {
    int size = decompressPage(codec, 0, header);
    startValues(data.num_values);
    repetitionLevels =
        readLevelSection(
            data.repetition_level_encoding,
            ValuesType.REPETITION_LEVEL,
            column.repetitionLevel,
            size);
    definitionLevels =
        readLevelSection(
            data.definition_level_encoding,
            ValuesType.DEFINITION_LEVEL,
            column.definitionLevel,
            size);
    values = createValueDecoder(data.encoding, page, position, size, remainingInPage);
  }

  /** In a version 2 page, the levels are not compressed and have no length prefix. */
  private void readDataPage(PageHeader header, DataPageHeaderV2 data) throws IOException {
    startValues(data.num_values);
    int repetitionEnd = data.repetition_levels_byte_length;
    int levelsEnd = repetitionEnd + data.definition_levels_byte_length;
    Objects.checkFromToIndex(repetitionEnd, levelsEnd, header.compressed_page_size);
    levelBytes = ensureCapacity(levelBytes, levelsEnd);
    System.arraycopy(compressed.bytes, 0, levelBytes, 0, levelsEnd);
    repetitionLevels = createLevelDecoder(levelBytes, 0, repetitionEnd, column.repetitionLevel);
    definitionLevels =
        createLevelDecoder(levelBytes, repetitionEnd, levelsEnd, column.definitionLevel);
    int size =
        decompressPage(
            data.is_compressed ? codec : CompressionCodec.UNCOMPRESSED, levelsEnd, header);
    values = createValueDecoder(data.encoding, page, 0, size, remainingInPage);
  }

  private void startValues(int valueCount) throws IOException {
    if (valueCount < 0 || valueCount > remainingInChunk) {
      throw new IOException("a page has more values than its column");
    }
    remainingInPage = valueCount;
    remainingInChunk -= valueCount;
  }

  /** Decompresses the page's bytes from {@code from} on into {@link #page}. Returns their size. */
  private int decompressPage(CompressionCodec pageCodec, int from, PageHeader header)
      throws IOException {
    int size =
        (pageCodec == CompressionCodec.UNCOMPRESSED
                ? header.compressed_page_size
                : header.uncompressed_page_size)
            - from;
    page = ensureCapacity(page, size);
    PageCodec.decompress(
        pageCodec, compressed.bytes, from, header.compressed_page_size, page, size);
    position = 0;
    return size;
  }

  /** Returns the decoder of the levels at {@link #position} of a version 1 page, and skips them. */
  private LevelDecoder readLevelSection(
      Encoding encoding, ValuesType kind, int maxLevel, int pageSize) throws IOException {
    if (maxLevel == 0) {
      return ZERO_LEVELS;
    }
    if (encoding == Encoding.RLE) {
      int from = position + Integer.BYTES;
      position = from + (int) Scan.getWordUnchecked(page, position);
      Objects.checkFromToIndex(from, position, pageSize);
      return createLevelDecoder(page, from, position, maxLevel);
    }
    ByteBufferInputStream in = wrap(page, position, pageSize);
    ValuesReader reader = createLibraryReader(encoding, kind);
    reader.initFromPage(remainingInPage, in);
    position = pageSize - in.available();
    return (out, count) -> {
      for (int i = 0; i < count; i++) {
        out[i] = reader.readInteger();
      }
    };
  }

  private static LevelDecoder createLevelDecoder(byte[] bytes, int from, int to, int maxLevel)
      throws IOException {
    return maxLevel == 0
        ? ZERO_LEVELS
        : new HybridDecoder(bytes, from, to, BytesUtils.getWidthFromMaxInt(maxLevel));
  }

  private ValueDecoder createValueDecoder(
      Encoding encoding, byte[] bytes, int from, int to, int valueCount) throws IOException {
    if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
      // A page that has only nulls may lack even the bit width.
      int bitWidth = from < to ? bytes[from] & 0xFF : 0;
      return new ValueDecoder.DictionaryIds(
          new HybridDecoder(bytes, from + 1, to, bitWidth), dictionary, dictionaryPage);
    }
    if (encoding == Encoding.PLAIN && type.physicalType != Type.BOOLEAN) {
      return new ValueDecoder.Plain(type, bytes, from, to);
    }
    ValuesReader reader = createLibraryReader(encoding, ValuesType.VALUES);
    if (from < to) {
      reader.initFromPage(valueCount, wrap(bytes, from, to));
    }
    return new ValueDecoder.Library(type.physicalType, reader);
  }

  private ValuesReader createLibraryReader(Encoding encoding, ValuesType kind) {
    PrimitiveType.PrimitiveTypeName typeName =
        PrimitiveType.PrimitiveTypeName.valueOf(
            type.physicalType == Type.BYTE_ARRAY ? "BINARY" : type.physicalType.name());
    ColumnDescriptor descriptor =
        new ColumnDescriptor(
            new String[] {column.name},
            new PrimitiveType(
                Repetition.OPTIONAL, typeName, column.element.type_length, column.name),
            column.repetitionLevel,
            column.definitionLevel);
    return org.apache.parquet.column.Encoding.valueOf(encoding.name())
        .getValuesReader(descriptor, kind);
  }

  private static ByteBufferInputStream wrap(byte[] bytes, int from, int to) {
    return ByteBufferInputStream.wrap(ByteBuffer.wrap(bytes, from, to - from).slice());
  }
}
