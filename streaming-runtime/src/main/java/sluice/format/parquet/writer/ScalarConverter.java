package sluice.format.parquet.writer;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.UUID;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.DoubleText;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Utf8;
import sluice.error.BadRecordException;
import sluice.error.Failure;
import sluice.error.Messages;
import sluice.types.number.Decimal;
import sluice.types.schema.DataType;
import sluice.types.schema.DataType.Kind;
import sluice.types.time.Times;
import sluice.types.vector.Vector;

/** Converts cells to the values of one primitive column, and rejects any that would change. */
final class ScalarConverter {

  /** A float represents every smaller integer, and the powers of ten up to this scale. */
  private static final long EXACT_FLOAT_LIMIT = 1 << 24;

  private static final int MAX_FLOAT_SCALE = 10;
  private static final int NANOSECOND_DIGITS = 9;

  /** The length of the longest time that cannot have more than six fraction digits. */
  private static final int MAX_MICROSECOND_TIME_BYTES = "2026-03-01T09:00:00.123456".length();

  private static final Bytes TRUE = Bytes.of("true");
  private static final Bytes FALSE = Bytes.of("false");

  final ChunkBuilder chunk;
  private final DataType type;
  private final Kind kind;
  private final String columnName;

  /** The range of an integer or of a decimal's unscaled value, limited to that of a long. */
  private final long minValue;

  private final long maxValue;

  /** The value of a decimal with more than 18 digits; empty for any other type. */
  private final byte[] wideDecimal;

  private final Decimal number = new Decimal();
  private final Times times = new Times();
  private final Buffer unescaped = new Buffer();

  ScalarConverter(DataType type, String columnName, ChunkBuilder chunk) {
    this.chunk = chunk;
    this.type = type;
    this.kind = type.kind();
    this.columnName = columnName;
    boolean isWide = kind == Kind.DECIMAL && type.precision() > ParquetSchema.MAX_INT64_DIGITS;
    this.wideDecimal = new byte[isWide ? ParquetSchema.getFixedLength(type) : 0];
    this.maxValue =
        switch (kind) {
          case DECIMAL -> isWide ? Long.MAX_VALUE : Decimal.shift(1, type.precision()) - 1;
          case UNSIGNED -> -1L >>> Math.max(1, Long.SIZE - type.precision());
          default -> Long.MAX_VALUE >>> (Long.SIZE - type.precision());
        };
    this.minValue = kind == Kind.UNSIGNED ? 0 : kind == Kind.DECIMAL ? -maxValue : ~maxValue;
  }

  boolean isString() {
    return kind == Kind.STRING;
  }

  boolean isNumber() {
    return switch (kind) {
      case INTEGER, UNSIGNED, DECIMAL, FLOAT, DOUBLE, NUMBER -> true;
      default -> false;
    };
  }

  boolean isInstant() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.LOCAL_TIMESTAMP;
  }

  /** Adds a packed number, unless it needs {@link #addValue}. Returns whether it did. */
  boolean tryAddNumber(long packed) {
    if (packed <= Vector.MISSING) {
      return false;
    }
    long unscaled = Decimal.getUnscaled(packed);
    int scale = Decimal.getScale(packed);
    if (kind == Kind.DOUBLE || kind == Kind.NUMBER) {
      boolean isExact = Math.abs(unscaled) < Decimal.EXACT_DOUBLE_LIMIT;
      if (isExact) {
        chunk.addBits(
            Double.doubleToRawLongBits((double) unscaled / (double) Decimal.shift(1, scale)));
      }
      return isExact;
    }
    if (kind == Kind.FLOAT) {
      boolean isExact = Math.abs(unscaled) < EXACT_FLOAT_LIMIT && scale <= MAX_FLOAT_SCALE;
      if (isExact) {
        chunk.addBits(Float.floatToRawIntBits((float) unscaled / (float) Decimal.shift(1, scale)));
      }
      return isExact;
    }
    int digitCount = type.scale() - scale;
    if (digitCount < 0 || digitCount > Decimal.COMPACT_DIGITS) {
      return false;
    }
    long value = Decimal.shift(unscaled, digitCount);
    if (!Decimal.fitsShifted(unscaled, digitCount) || value < minValue || value > maxValue) {
      return false;
    }
    if (wideDecimal.length == 0) {
      chunk.addBits(value);
    } else {
      int lowOffset = wideDecimal.length - Long.BYTES;
      Arrays.fill(wideDecimal, 0, lowOffset, (byte) (value < 0 ? -1 : 0));
      Scan.putWord(wideDecimal, lowOffset, Long.reverseBytes(value));
      chunk.addBytes(wideDecimal, 0, wideDecimal.length);
    }
    return true;
  }

  /**
   * Adds a time in microseconds that was parsed from {@code textLength} bytes, unless it needs
   * {@link #addValue}. Returns whether it did.
   */
  boolean tryAddTime(long micros, int textLength) {
    if (micros <= Vector.MISSING || textLength > MAX_MICROSECOND_TIME_BYTES) {
      return false;
    }
    if (kind == Kind.DATE) {
      boolean isMidnight = micros % Times.DAY == 0;
      if (isMidnight) {
        chunk.addBits(micros / Times.DAY);
      }
      return isMidnight;
    }
    if (type.scale() == DataType.MICROSECOND_DIGITS) {
      chunk.addBits(micros);
      return true;
    }
    return false;
  }

  /** Returns whether {@code cell} is a null. A string is null only if it is empty. */
  boolean isMissing(Bytes cell) {
    return kind == Kind.STRING ? cell.isEmpty() : Decimal.isMissing(cell);
  }

  /** Adds the value of {@code cell}, or throws a {@link Failure} if it does not fit the type. */
  void addValue(Bytes cell) {
    try {
      switch (kind) {
        case STRING -> addString(Escapes.unescape(cell, unescaped));
        case BOOLEAN -> {
          requireFit(cell.contentEquals(TRUE) || cell.contentEquals(FALSE));
          chunk.addBits(cell.length() == TRUE.length() ? 1 : 0);
        }
        case DATE -> addDate(cell);
        case TIME -> addTimeOfDay(cell.toString());
        case TIMESTAMP, LOCAL_TIMESTAMP -> addTimestamp(cell);
        case UUID -> addUuid(UUID.fromString(cell.toString()));
        default -> addNumber(cell);
      }
    } catch (ArithmeticException
        | IllegalArgumentException
        | DateTimeException
        | BadRecordException e) {
      throw newMisfitFailure(cell);
    }
  }

  private static void requireFit(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }

  private Failure newMisfitFailure(Bytes cell) {
    String advice =
        switch (kind) {
          case STRING ->
              "A Parquet string is UTF-8. Name the input's encoding, as in --charset cp1252.";
          case NUMBER ->
              "A double would change its digits. Cast the column, or the one that it is computed from:\n"
                  + "SEL:integer and SEL:decimal(38,9) are exact, and SEL:double allows rounding.";
          default ->
              "Cast the column in the mapper to a type that fits, such as SEL:decimal(38,0), SEL:timestamp or SEL:text.";
        };
    return new Failure(
        "%s does not fit the type %s of the Parquet column %s"
            .formatted(Messages.quote(cell), type.getLabel(), Messages.quote(columnName)),
        advice);
  }

  private void addString(Bytes text) {
    for (int index = text.from(), codePoint;
        index < text.to();
        index += Utf8.getEncodedLength(codePoint)) {
      codePoint = Utf8.codePointAt(text.array(), index, text.to());
      requireFit(codePoint >= 0);
    }
    chunk.addBytes(text.array(), text.from(), text.to());
  }

  private void addNumber(Bytes cell) {
    if (number.parseCanonical(cell) && tryAddNumber(number.pack(Vector.IRREGULAR))) {
      return;
    }
    if (kind == Kind.FLOAT) {
      chunk.addBits(
          Float.floatToRawIntBits(
              NumberInput.parseFloat(cell.toString(), /* useFastParser= */ true)));
    } else if (kind == Kind.DOUBLE || kind == Kind.NUMBER) {
      addDouble(cell.toString());
    } else {
      requireFit(number.tryParse(cell));
      addUnscaled(number.toBigDecimal().movePointRight(type.scale()).toBigIntegerExact());
    }
  }

  private void addDouble(String text) {
    double value = NumberInput.parseDouble(text, /* useFastParser= */ true);
    if (Double.isInfinite(value)) {
      requireFit(text.endsWith("Infinity"));
    } else if (kind == Kind.NUMBER) {
      requireFit(
          new BigDecimal(DoubleText.toPlainString(value)).compareTo(new BigDecimal(text.strip()))
              == 0);
    }
    chunk.addBits(Double.doubleToRawLongBits(value));
  }

  private void addUnscaled(BigInteger value) {
    if (kind == Kind.UNSIGNED) {
      requireFit(value.signum() >= 0 && value.bitLength() <= type.precision());
    } else if (kind == Kind.INTEGER) {
      requireFit(value.bitLength() < type.precision());
    } else {
      requireFit(new BigDecimal(value).precision() <= type.precision());
    }
    if (wideDecimal.length == 0) {
      chunk.addBits(value.longValue());
    } else {
      byte[] bytes = value.toByteArray();
      Arrays.fill(wideDecimal, (byte) (value.signum() < 0 ? -1 : 0));
      System.arraycopy(bytes, 0, wideDecimal, wideDecimal.length - bytes.length, bytes.length);
      chunk.addBytes(wideDecimal, 0, wideDecimal.length);
    }
  }

  private void addDate(Bytes cell) {
    if (!tryAddTime(times.parseIso(cell), cell.length())) {
      // Parquet and Avro have dates outside the years 0 to 9999.
      long day = LocalDate.parse(cell.toString()).toEpochDay();
      requireFit(day == (int) day);
      chunk.addBits(day);
    }
  }

  private void addTimestamp(Bytes cell) {
    long micros = times.parseIso(cell);
    long seconds;
    long nanos;
    if (micros == Times.INVALID) {
      LocalDateTime time = LocalDateTime.parse(cell.toString().replaceFirst("Z$", ""));
      seconds = time.toEpochSecond(ZoneOffset.UTC);
      nanos = time.getLong(ChronoField.NANO_OF_SECOND);
    } else {
      seconds = Math.floorDiv(micros, Times.SECOND);
      nanos = Math.floorMod(micros, Times.SECOND) * 1000 + parseExtraNanos(cell);
    }
    long unitsPerSecond = Decimal.shift(1, type.scale());
    long nanosPerUnit = Decimal.shift(1, NANOSECOND_DIGITS - type.scale());
    requireFit(nanos % nanosPerUnit == 0);
    // The lowest values lie within a second whose start does not fit.
    long carry = seconds < 0 ? 1 : 0;
    chunk.addBits(
        Math.addExact(
            Math.multiplyExact(seconds + carry, unitsPerSecond),
            nanos / nanosPerUnit - carry * unitsPerSecond));
  }

  /** Returns the seventh to ninth fraction digits of a time, which {@link Times} drops. */
  private static int parseExtraNanos(Bytes time) {
    int point = Scan.indexOf(time.array(), time.from(), time.to(), '.');
    int end = Scan.skipDigits(time.array(), Math.min(point + 1, time.to()), time.to());
    int nanos = 0;
    for (int digit = DataType.MICROSECOND_DIGITS + 1; digit <= NANOSECOND_DIGITS; digit++) {
      nanos = 10 * nanos + (point + digit < end ? time.array()[point + digit] - '0' : 0);
    }
    return nanos;
  }

  /** Some writers store a duration as a time of day, so it may be negative or exceed a day. */
  private void addTimeOfDay(String text) {
    boolean isNegative = text.startsWith("-");
    String[] parts = text.substring(isNegative ? 1 : 0).split(":", -1);
    requireFit(parts.length == 3);
    BigDecimal seconds =
        BigDecimal.valueOf(3600 * Long.parseLong(parts[0]) + 60 * Long.parseLong(parts[1]))
            .add(new BigDecimal(parts[2]));
    chunk.addBits(
        (isNegative ? seconds.negate() : seconds).movePointRight(type.scale()).longValueExact());
  }

  private void addUuid(UUID uuid) {
    byte[] bytes =
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(uuid.getMostSignificantBits())
            .putLong(uuid.getLeastSignificantBits())
            .array();
    chunk.addBytes(bytes, 0, bytes.length);
  }
}
