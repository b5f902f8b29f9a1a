package sluice.types.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import sluice.bytes.Scan;

/** A fast path of {@link Times#parseIso} for the fixed-width forms that most tables use. */
public final class FixedWidthTimes {
  static final int DATE_LENGTH = 10;
  private static final int DATE_TIME_LENGTH = 19;

  private static final long DATE_HEAD = toWord("0000-00-");
  private static final long DATE_TAIL = toWord("00-00-00");
  private static final long TIME_OF_DAY = toWord("00:00:00");

  private static final int DAYS_FROM_YEAR_1_TO_1970 = 719_162;

  /** The days before each month of a common year, indexed from 0, followed by the year's length. */
  private static final int[] DAYS_BEFORE_MONTH = {
    0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365
  };

  private FixedWidthTimes() {}

  /**
   * Returns the microseconds since 1970 of {@code 2026-03-01} or {@code 2026-03-01T09:30:00}, which
   * may have a space for the T and end in Z. Returns {@link Times#INVALID} for any other text, and
   * for leap days and leap seconds.
   */
  public static long parse(byte[] array, int from, int to) {
    int length = to - from;
    if (length == DATE_LENGTH) {
      return parseDate(array, from);
    }
    boolean hasTimeOfDay =
        (length == DATE_TIME_LENGTH || (length == DATE_TIME_LENGTH + 1 && array[to - 1] == 'Z'))
            && (array[from + DATE_LENGTH] == 'T' || array[from + DATE_LENGTH] == ' ');
    int seconds = hasTimeOfDay ? parseTimeOfDay(array, from + DATE_LENGTH + 1) : -1;
    long midnight = seconds < 0 ? Times.INVALID : parseDate(array, from);
    return midnight == Times.INVALID ? midnight : midnight + seconds * Times.SECOND;
  }

  private static long parseDate(byte[] array, int from) {
    long head = parsePairs(Scan.getWordUnchecked(array, from), DATE_HEAD);
    long tail =
        parsePairs(Scan.getWordUnchecked(array, from + DATE_LENGTH - Long.BYTES), DATE_TAIL);
    return (head | tail) < 0
        ? Times.INVALID
        : toMicros(100 * getByte(head, 0) + getByte(head, 2), getByte(head, 5), getByte(tail, 6));
  }

  private static long toMicros(int year, int month, int day) {
    if (year < 1
        || month < 1
        || month > 12
        || day < 1
        || day > DAYS_BEFORE_MONTH[month] - DAYS_BEFORE_MONTH[month - 1]) {
      return Times.INVALID;
    }
    // The last year whose leap day, if it has one, precedes the date.
    int leapYearLimit = year - 1 + ((month + 13) >> 4);
    int centuries = leapYearLimit / 100;
    int leapDays = (leapYearLimit >> 2) - centuries + (centuries >> 2);
    int days = 365 * (year - 1) + leapDays + DAYS_BEFORE_MONTH[month - 1] + day - 1;
    return (days - DAYS_FROM_YEAR_1_TO_1970) * Times.DAY;
  }

  /** Returns the second of the day for {@code 09:30:00} at {@code from}, or a negative number. */
  static int parseTimeOfDay(byte[] array, int from) {
    long pairs = parsePairs(Scan.getWordUnchecked(array, from), TIME_OF_DAY);
    int hour = getByte(pairs, 0);
    int minute = getByte(pairs, 3);
    int second = getByte(pairs, 6);
    return pairs >= 0 && hour < 24 && minute < 60 && second < 60
        ? 3600 * hour + 60 * minute + second
        : -1;
  }

  /**
   * Returns, in each byte, the two-digit number that starts at that byte of {@code word}; or -1 if
   * the word lacks a digit where {@code template} has a 0, or differs from it elsewhere.
   */
  private static long parsePairs(long word, long template) {
    long digits = word ^ template;
    long separators = (~Scan.markAll(template, '0') & Scan.HIGH_BITS) >>> 7;
    return (Scan.markNonDigits(digits) | (digits & (separators * 0xFF))) == 0
        ? digits * 10 + (digits >>> Byte.SIZE)
        : -1;
  }

  private static int getByte(long word, int index) {
    return (int) (word >>> (Byte.SIZE * index)) & 0xFF;
  }

  private static long toWord(String text) {
    return Scan.getWord(text.getBytes(UTF_8), 0);
  }
}
