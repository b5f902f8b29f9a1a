package sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;

/** The inputs. Each is a directory, which is written once for a size and a seed. */
enum Dataset {
  TEXT,
  CYRILLIC,
  ROWS,
  LONG_KEYS,
  HOT_KEY,
  SORTED,
  WIDE,
  SMALL_FILES,
  TOWNS,
  AGGREGATIONS,
  CSV,
  JSON,
  EDN,
  LOG,
  LOGFMT,
  SYSLOG,
  W3C,
  ALB,
  S3,
  STACK_TRACES,
  PAYMENTS,
  REQUESTS,
  RANGES,
  H2O,
  LINEITEM,
  ORDERS,
  CUSTOMER,
  MEASUREMENTS,
  TERA,
  LINEITEM_JSON,
  H2O_PARQUET,
  LINEITEM_PARQUET,
  H2O_ORC,
  LINEITEM_ORC,
  H2O_AVRO,
  GZ,
  BZ2,
  XZ,
  XZ_BLOCKS,
  ZST;

  private static final int SMALL_FILE_COUNT = 10_000;

  /** The number of address intervals, for an input of 100 MB or more. */
  private static final int MAX_RANGE_COUNT = 500_000;

  /** Returns the command that compresses and decompresses this input, or {@code cat}. */
  String getCompressor() {
    return switch (this) {
      case GZ -> "gzip";
      case BZ2 -> "bzip2";
      case XZ -> "xz -1 -T1";
      case XZ_BLOCKS -> "xz -1 -T0";
      case ZST -> "zstd";
      default -> "cat";
    };
  }

  /** Returns the name of this input's directory. */
  String getName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns this input's directory, generating about {@code bytes} of uncompressed lines if absent.
   * A table in another format has the rows of the CSV file of that size.
   */
  synchronized Path prepare(Path dataDirectory, long bytes, long seed) throws IOException {
    Path directory = dataDirectory.resolve(bytes + "-" + seed).resolve(getName());
    if (Files.exists(directory)) {
      return directory;
    }
    Path stagingDirectory =
        Files.createTempDirectory(Files.createDirectories(directory.getParent()), getName());
    Shell shell = new Shell(stagingDirectory);
    switch (this) {
      case GZ, BZ2, XZ, XZ_BLOCKS, ZST -> {
        ROWS.prepare(dataDirectory, bytes, seed);
        shell.runChecked(
            getCompressor() + " <../rows/a >a." + (this == XZ_BLOCKS ? XZ : this).getName());
      }
      case H2O_PARQUET, LINEITEM_PARQUET, H2O_ORC, LINEITEM_ORC, H2O_AVRO -> {
        Table table = Table.of(this);
        valueOf(table.name().toUpperCase(Locale.ROOT)).prepare(dataDirectory, bytes, seed);
        shell.runChecked(table.formatConversion("../" + table.name() + "/a", "a"));
      }
      default -> generateFiles(stagingDirectory, bytes, seed);
    }
    return Files.move(stagingDirectory, directory);
  }

  private void generateFiles(Path directory, long bytes, long seed) throws IOException {
    LineGenerator lines = new LineGenerator(seed);
    LogLineGenerator logs = new LogLineGenerator(seed, lines);
    PublicDataGenerator rows = new PublicDataGenerator(seed, bytes, lines);
    TpchGenerator tpch = new TpchGenerator(seed, bytes, lines);
    Path file = directory.resolve("a");
    switch (this) {
      case TEXT -> write(file, "", bytes, lines::nextText);
      case CYRILLIC -> write(file, "", bytes, lines::nextCyrillicText);
      case LONG_KEYS -> write(file, "", bytes, lines::nextLongKeyRow);
      case HOT_KEY -> write(file, "", bytes, lines::nextHotKeyRow);
      case SORTED -> write(file, "", bytes, lines::nextSortedRow);
      case WIDE -> write(file, "", bytes, lines::nextWideRow);
      case TOWNS -> write(file, "", 40_000, lines::nextTownRow);
      case AGGREGATIONS -> write(file, "", bytes, lines::nextAggregation);
      case CSV -> write(file, "id,user,remark,town,price\n", bytes, lines::nextCsv);
      case JSON -> write(file, "", bytes, lines::nextJson);
      case EDN -> write(file, "", bytes, lines::nextEdn);
      case LOG -> write(file, "", bytes, logs::nextAccessLogLine);
      case LOGFMT -> write(file, "", bytes, logs::nextLogfmt);
      case SYSLOG -> write(file, "", bytes, logs::nextSyslog);
      case W3C -> write(file, LogLineGenerator.W3C_HEADER, bytes, logs::nextW3c);
      case ALB -> write(file, "", bytes, logs::nextAlb);
      case S3 -> write(file, "", bytes, logs::nextS3);
      case STACK_TRACES -> write(file, "", bytes, logs::nextRecordWithStackTrace);
      case PAYMENTS -> write(file, "", bytes, lines::nextPayment);
      case REQUESTS -> write(file, "", bytes, lines::nextRequest);
      case RANGES ->
          Files.write(
              file, lines.generateAddressRanges(Math.clamp(bytes / 200, 1, MAX_RANGE_COUNT)));
      case H2O -> write(file, formatHeader(), bytes, rows::nextH2oRow);
      case MEASUREMENTS -> write(file, "", bytes, rows::nextMeasurement);
      case TERA -> write(file, "", bytes, rows::nextTeraRecord);
      case LINEITEM_JSON -> write(file, "", bytes, tpch::nextJsonLineItems);
      case LINEITEM -> writeRows(file, tpch.orderCount, tpch::nextCsvLineItems);
      case ORDERS -> writeRows(file, tpch.orderCount, tpch::nextOrder);
      case CUSTOMER -> writeRows(file, tpch.customerCount, tpch::nextCustomer);
      case SMALL_FILES -> {
        for (int number = 0; number < SMALL_FILE_COUNT; number++) {
          write(directory.resolve("" + number), "", bytes / SMALL_FILE_COUNT, lines::nextRow);
        }
      }
      default -> write(file, "", bytes, lines::nextRow);
    }
  }

  private String formatHeader() {
    return String.join(",", Table.of(this).listColumnNames()) + "\n";
  }

  private void writeRows(Path file, long callCount, Supplier<String> rows) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(formatHeader());
      for (long i = 0; i < callCount; i++) {
        out.append(rows.get()).append('\n');
      }
    }
  }

  private static void write(Path file, String header, long bytes, Supplier<String> lines)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      out.write(header.getBytes(UTF_8));
      for (long remainingBytes = bytes; remainingBytes > 0; ) {
        byte[] line = (lines.get() + "\n").getBytes(UTF_8);
        out.write(line);
        remainingBytes -= line.length;
      }
    }
  }
}
