package sluice.format.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.error.Messages;
import sluice.expr.Bounds;
import sluice.format.container.Scalar;
import sluice.types.number.Decimal;
import sluice.types.schema.DataType;
import sluice.types.schema.DataType.Kind;
import sluice.types.time.Times;
import sluice.types.vector.RowSelection;
import sluice.types.vector.Vector;

/** A column's physical and logical type, and the conversions of its decoded values. */
final class ValueType {
  private enum LogicalKind {
    BOOLEAN,
    DECIMAL,
    UNSIGNED,
    FLOAT,
    DOUBLE,
    HALF_FLOAT,
    TEXT,
    BINARY,
    UUID,
    INTERVAL,
    DATE,
    TIME,
    TIMESTAMP,
    JULIAN_TIMESTAMP
  }

  /** The Julian day of 1970-01-01. */
  private static final long JULIAN_EPOCH = 2_440_588;

  private static final long MILLIS = 1000;
  private static final long MICROS = 1_000_000;
  private static final long NANOS = 1_000_000_000;
  private static final int MAX_SCALE = 1000;

  final Type physicalType;
  final boolean isBytes;

  /** The size of a PLAIN value, unless the type is BYTE_ARRAY or BOOLEAN. */
  final int byteWidth;

  private final LogicalKind logicalKind;
  private final Scalar boundValue = new Scalar();
  private int scale;

  /** The digits of a decimal; 0 for an integer. */
  private int precision;

  private int bitWidth;
  private long unitsPerSecond;
  private boolean isAdjustedToUtc = true;

  ValueType(SchemaElement column) throws IOException {
    this.physicalType = column.type;
    this.isBytes =
        physicalType == Type.BYTE_ARRAY
            || physicalType == Type.FIXED_LEN_BYTE_ARRAY
            || physicalType == Type.INT96;
    this.byteWidth =
        switch (physicalType) {
          case INT32, FLOAT -> Integer.BYTES;
          case INT96 -> Integer.BYTES + Long.BYTES;
          case FIXED_LEN_BYTE_ARRAY -> column.type_length;
          default -> Long.BYTES;
        };
    this.bitWidth = physicalType == Type.INT32 ? Integer.SIZE : Long.SIZE;
    LogicalKind annotated = column.isSetLogicalType() ? parseLogicalType(column.logicalType) : null;
    this.logicalKind =
        annotated != null
            ? annotated
            : column.isSetConverted_type() ? parseConvertedType(column) : getDefaultKind();
    if (scale < 0 || scale > MAX_SCALE || !isValidLength(column.type_length)) {
      throw new IOException("the type of " + Messages.quote(column.name) + " cannot be");
    }
  }

  private boolean isValidLength(int length) {
    boolean isFixed = physicalType == Type.FIXED_LEN_BYTE_ARRAY;
    return switch (logicalKind) {
      case UUID -> isFixed && length == 16;
      case INTERVAL -> isFixed && length == 12;
      case HALF_FLOAT -> isFixed && length == 2;
      case TEXT -> isBytes;
      case DATE -> physicalType == Type.INT32;
      case UNSIGNED, TIME, TIMESTAMP -> physicalType == Type.INT32 || physicalType == Type.INT64;
      default -> !isFixed || length > 0;
    };
  }

  private @Nullable LogicalKind parseLogicalType(LogicalType type) {
    if (type.isSetDECIMAL()) {
      scale = type.getDECIMAL().scale;
      precision = type.getDECIMAL().precision;
      return LogicalKind.DECIMAL;
    }
    if (type.isSetTIME() || type.isSetTIMESTAMP()) {
      TimeUnit unit = type.isSetTIME() ? type.getTIME().unit : type.getTIMESTAMP().unit;
      unitsPerSecond = unit.isSetMILLIS() ? MILLIS : unit.isSetMICROS() ? MICROS : NANOS;
      isAdjustedToUtc = type.isSetTIMESTAMP() && type.getTIMESTAMP().isAdjustedToUTC;
      return type.isSetTIME() ? LogicalKind.TIME : LogicalKind.TIMESTAMP;
    }
    if (type.isSetSTRING() || type.isSetENUM() || type.isSetJSON()) {
      return LogicalKind.TEXT;
    }
    if (type.isSetINTEGER()) {
      bitWidth = type.getINTEGER().bitWidth;
      return type.getINTEGER().isSigned ? null : LogicalKind.UNSIGNED;
    }
    return type.isSetDATE()
        ? LogicalKind.DATE
        : type.isSetUUID() ? LogicalKind.UUID : type.isSetFLOAT16() ? LogicalKind.HALF_FLOAT : null;
  }

  private LogicalKind parseConvertedType(SchemaElement column) {
    ConvertedType type = column.converted_type;
    scale = type == ConvertedType.DECIMAL ? column.scale : 0;
    precision = type == ConvertedType.DECIMAL ? column.precision : 0;
    bitWidth =
        switch (type) {
          case INT_8, UINT_8 -> Byte.SIZE;
          case INT_16, UINT_16 -> Short.SIZE;
          default -> bitWidth;
        };
    unitsPerSecond =
        type == ConvertedType.TIME_MILLIS || type == ConvertedType.TIMESTAMP_MILLIS
            ? MILLIS
            : MICROS;
    return switch (type) {
      case UTF8, ENUM, JSON -> LogicalKind.TEXT;
      case DECIMAL -> LogicalKind.DECIMAL;
      case DATE -> LogicalKind.DATE;
      case TIME_MILLIS, TIME_MICROS -> LogicalKind.TIME;
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> LogicalKind.TIMESTAMP;
      case UINT_8, UINT_16, UINT_32, UINT_64 -> LogicalKind.UNSIGNED;
      case INTERVAL -> LogicalKind.INTERVAL;
      default -> getDefaultKind();
    };
  }

  private LogicalKind getDefaultKind() {
    return switch (physicalType) {
      case BOOLEAN -> LogicalKind.BOOLEAN;
      case INT32, INT64 -> LogicalKind.DECIMAL;
      case INT96 -> LogicalKind.JULIAN_TIMESTAMP;
      case FLOAT -> LogicalKind.FLOAT;
      case DOUBLE -> LogicalKind.DOUBLE;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> LogicalKind.BINARY;
    };
  }

  /** Returns the decimal scale of the column's longs, or -1 if they are not unscaled decimals. */
  int getCompactScale() {
    return logicalKind == LogicalKind.DECIMAL && !isBytes && scale <= Decimal.COMPACT_DIGITS
        ? scale
        : -1;
  }

  boolean isText() {
    return logicalKind == LogicalKind.TEXT;
  }

  /** Returns whether {@link #packNumbers} applies. */
  boolean isNumeric() {
    return logicalKind == LogicalKind.DOUBLE
        || (logicalKind == LogicalKind.DECIMAL && scale <= Decimal.COMPACT_DIGITS);
  }

  /** Returns whether {@link #convertToMicros} applies. */
  boolean isInstant() {
    return logicalKind == LogicalKind.DATE || logicalKind == LogicalKind.TIMESTAMP;
  }

  /** Converts the {@code values} of {@code rows} as {@link Vector#toNumbers} does. */
  void packNumbers(long[] values, byte[] bytes, RowSelection rows, Decimal scratch, long[] out) {
    if (getCompactScale() >= 0) {
      packUnscaled(values, rows.rows, rows.count, scale, out);
      return;
    }
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      if (logicalKind == LogicalKind.DOUBLE) {
        out[row] =
            Scalar.findShortDigits(Double.longBitsToDouble(values[row]), scratch)
                ? scratch.pack(Vector.IRREGULAR)
                : Vector.IRREGULAR;
      } else {
        out[row] = Decimal.pack(readBigEndian(bytes, values[row]), scale, Vector.IRREGULAR);
      }
    }
  }

  private static void packUnscaled(long[] values, int[] rows, int count, int scale, long[] out) {
    for (int i = 0; i < count; i++) {
      out[rows[i]] = Decimal.pack(values[rows[i]], scale, Vector.IRREGULAR);
    }
  }

  /** Returns the signed number in a range of {@code bytes}, or one too large to pack. */
  private static long readBigEndian(byte[] bytes, long range) {
    int from = ValueDecoder.getStart(range);
    int to = ValueDecoder.getEnd(range);
    long number = from < to ? bytes[from] : 0;
    for (int index = from + 1; index < to; index++) {
      if (number != number << Byte.SIZE >> Byte.SIZE) {
        return Long.MAX_VALUE;
      }
      number = number << Byte.SIZE | (bytes[index] & 0xFF);
    }
    return number;
  }

  /** Converts the {@code values} of {@code rows} as {@link Vector#toTimes} does. */
  void convertToMicros(long[] values, RowSelection rows, long[] out) {
    long factor =
        logicalKind == LogicalKind.DATE ? Times.DAY : Math.max(1, MICROS / unitsPerSecond);
    boolean isNanos = logicalKind == LogicalKind.TIMESTAMP && unitsPerSecond == NANOS;
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      long units = isNanos ? Math.floorDiv(values[row], NANOS / MICROS) : values[row];
      long time = units * factor;
      out[row] =
          Math.multiplyHigh(units, factor) == time >> 63 && Times.isInRange(time)
              ? time
              : Vector.IRREGULAR;
    }
  }

  /** Converts a {@code value} of a {@link ValueDecoder}, whose ranges are in {@code bytes}. */
  void convert(long value, byte[] bytes, Scalar into) {
    if (isBytes) {
      convert(
          Arrays.copyOfRange(bytes, ValueDecoder.getStart(value), ValueDecoder.getEnd(value)),
          into);
    } else {
      convert(value, into);
    }
  }

  private void convert(long value, Scalar into) {
    switch (logicalKind) {
      case BOOLEAN -> into.setBoolean(value != 0);
      case UNSIGNED -> into.setUnsigned(physicalType == Type.INT32 ? value & 0xFFFF_FFFFL : value);
      case FLOAT -> into.setFloat(Float.intBitsToFloat((int) value));
      case DOUBLE -> into.setDouble(Double.longBitsToDouble(value));
      case DATE -> into.setDate(value);
      case TIME -> into.setTime(value, unitsPerSecond);
      case TIMESTAMP -> into.setTimestamp(value, unitsPerSecond, isAdjustedToUtc);
      default -> into.setDecimal(value, scale);
    }
  }

  private void convert(byte[] value, Scalar into) {
    switch (logicalKind) {
      case TEXT -> into.setText(value, value.length);
      case DECIMAL -> into.setDecimal(value, value.length, scale);
      case UUID -> into.setUuid(value);
      case INTERVAL -> into.setDuration(value);
      case HALF_FLOAT -> into.setFloat(decodeHalfFloat(wrapLittleEndian(value).getShort()));
      case JULIAN_TIMESTAMP ->
          into.setTimestamp(
              wrapLittleEndian(value).getInt(Long.BYTES) - JULIAN_EPOCH,
              wrapLittleEndian(value).getLong(),
              NANOS,
              /* isInstant= */ false);
      default -> into.setBinary(value, value.length);
    }
  }

  private static ByteBuffer wrapLittleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** IEEE's half precision has a sign, five bits of exponent and ten of fraction. */
  private static float decodeHalfFloat(short bits) {
    int exponent = bits >> 10 & 0x1F;
    int fraction = bits & 0x3FF;
    float magnitude =
        exponent == 0x1F
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb(
                (float) (exponent == 0 ? fraction : fraction + 0x400), Math.max(exponent, 1) - 25);
    return bits < 0 ? -magnitude : magnitude;
  }

  /**
   * Returns the bounds that a chunk's statistics give, or null if they give none that can be
   * trusted.
   */
  @Nullable Bounds getBounds(@Nullable Statistics statistics) {
    Bounds.Kind kind =
        switch (logicalKind) {
          // Several writers compare such decimals as unsigned bytes.
          case DECIMAL -> isBytes ? null : Bounds.Kind.NUMBER;
          case UNSIGNED, FLOAT, DOUBLE -> Bounds.Kind.NUMBER;
          case TEXT -> Bounds.Kind.TEXT;
          case DATE -> Bounds.Kind.DATE;
          case TIMESTAMP -> Bounds.Kind.TIME;
          default -> null;
        };
    if (kind == null || statistics == null) {
      return null;
    }
    byte[] minValue = statistics.getMin_value();
    byte[] maxValue = statistics.getMax_value();
    if (!isValidBound(minValue) || !isValidBound(maxValue) || !isAscending(minValue, maxValue)) {
      return null;
    }
    Bytes min = formatBound(minValue);
    Bytes max = formatBound(maxValue);
    // Dates past the year 9999 are not in order as text.
    return kind == Bounds.Kind.DATE && min.length() + max.length() != 2 * "2026-03-01".length()
        ? null
        : new Bounds(kind, min, max);
  }

  private boolean isValidBound(byte @Nullable [] bound) {
    int width =
        physicalType == Type.INT32 || physicalType == Type.FLOAT ? Integer.BYTES : Long.BYTES;
    return bound != null && (isBytes || bound.length == width);
  }

  /** Returns whether {@code min <= max} in the type's order. That is false if either is NaN. */
  private boolean isAscending(byte[] min, byte[] max) {
    return switch (logicalKind) {
      case TEXT -> Arrays.compareUnsigned(min, max) <= 0;
      case UNSIGNED -> Long.compareUnsigned(decodeBound(min), decodeBound(max)) <= 0;
      case FLOAT -> wrapLittleEndian(min).getFloat() <= wrapLittleEndian(max).getFloat();
      case DOUBLE -> wrapLittleEndian(min).getDouble() <= wrapLittleEndian(max).getDouble();
      default -> decodeBound(min) <= decodeBound(max);
    };
  }

  private static long decodeBound(byte[] bound) {
    return bound.length == Integer.BYTES
        ? wrapLittleEndian(bound).getInt()
        : wrapLittleEndian(bound).getLong();
  }

  private Bytes formatBound(byte[] bound) {
    if (isBytes) {
      convert(bound, boundValue);
    } else {
      convert(decodeBound(bound), boundValue);
    }
    return new Buffer().append(boundValue.getText());
  }

  /** Returns the type that stores the text of this column's values. */
  DataType getDataType() {
    int timeDigits = unitsPerSecond == MILLIS ? 3 : unitsPerSecond == MICROS ? 6 : 9;
    return switch (logicalKind) {
      case BOOLEAN -> DataType.of(Kind.BOOLEAN);
      case DECIMAL ->
          precision > 0
              ? DataType.of(Kind.DECIMAL, precision, scale)
              : DataType.of(Kind.INTEGER, bitWidth, 0);
      case UNSIGNED -> DataType.of(Kind.UNSIGNED, bitWidth, 0);
      case FLOAT, HALF_FLOAT -> DataType.of(Kind.FLOAT);
      case DOUBLE -> DataType.DOUBLE;
      case TEXT, BINARY, INTERVAL -> DataType.STRING;
      case UUID -> DataType.of(Kind.UUID);
      case DATE -> DataType.of(Kind.DATE);
      case TIME -> DataType.of(Kind.TIME, 0, timeDigits);
      case TIMESTAMP ->
          DataType.of(isAdjustedToUtc ? Kind.TIMESTAMP : Kind.LOCAL_TIMESTAMP, 0, timeDigits);
      // Nanoseconds in 64 bits would not reach the dates, such as 9999-12-31, that Hive tables
      // have.
      case JULIAN_TIMESTAMP -> DataType.of(Kind.LOCAL_TIMESTAMP, 0, DataType.MICROSECOND_DIGITS);
    };
  }
}
