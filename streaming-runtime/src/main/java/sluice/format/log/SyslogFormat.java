package sluice.format.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Month;
import java.time.YearMonth;
import java.time.format.TextStyle;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.bytes.Utf8;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.format.FieldReader;
import sluice.format.RawField;
import sluice.io.Input;
import sluice.types.schema.Column;
import sluice.types.time.LogTimes;
import sluice.types.time.Times;

/**
 * Syslog, in any mix of two forms. RFC 5424 is {@code <PRI>1 TIME HOST APP PID MSGID DATA MESSAGE}.
 * The older form is {@code <PRI>TIME HOST PROGRAM[PID]: MESSAGE}, where files lack the priority,
 * and the time is RFC 3164's {@code Dec 2 11:16:57} or ISO 8601.
 */
final class SyslogFormat extends LogLineFormat {
  private static final String NAMES =
      "time, epoch, date, hour, host, program, pid, message, facility, severity, priority, msgid, data";
  private static final String PARAMETER_PREFIX = "data.";
  private static final String FACILITIES =
      "kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock"
          + " local0 local1 local2 local3 local4 local5 local6 local7";
  private static final String SEVERITIES = "emerg alert crit err warning notice info debug";
  private static final String MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
  private static final int MAX_PRIORITY = 191;
  private static final int TIME_OF_DAY_LENGTH = "11:16:57".length();

  /** The maximum length of a program name that contains spaces, as on macOS. */
  private static final int MAX_PROGRAM_LENGTH = 48;

  private final Slice token = new Slice();
  private final Slice host = new Slice();
  private final Slice program = new Slice();
  private final Slice pid = new Slice();
  private final Slice messageId = new Slice();
  private final Slice data = new Slice();
  private final Slice message = new Slice();

  /** The facility times 8 plus the severity, or -1 if the line has none. */
  private int priority;

  /** The first of the 12 months in which a time with no year lies, or null if it is unknown. */
  private @Nullable YearMonth firstMonth;

  private boolean isMonthSpecified;

  // The last month name as three bytes, its number from 1, and the day that was last converted.
  private int cachedMonthName = -1;
  private int month;
  private int cachedMonth;
  private int cachedDay;
  private long cachedMidnight;
  private final Buffer isoTime = new Buffer();

  /** Sets {@code --year}. Unless it specifies the month, a change of year is an error. */
  void setFirstMonth(YearMonth first, boolean isSpecified) {
    firstMonth = first;
    isMonthSpecified = isSpecified;
  }

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    if (selector.startsWith(PARAMETER_PREFIX)) {
      return createParameterReader(selector.substring(PARAMETER_PREFIX.length()).getBytes(UTF_8));
    }
    Buffer digits = new Buffer();
    return switch (selector.toLowerCase(Locale.ROOT)) {
      case "host" -> new RawField(host);
      case "program" -> new RawField(program);
      case "pid" -> new RawField(pid);
      case "msgid" -> new RawField(messageId);
      case "data" -> new RawField(data);
      case "message" -> new RawField(message);
      case "priority" -> () -> priority < 0 ? EMPTY : digits.clear().appendNumber(priority);
      case "facility" -> createKeywordReader(FACILITIES, 8);
      case "severity" -> createKeywordReader(SEVERITIES, 1);
      default -> super.selectField(selector, singleCell);
    };
  }

  private FieldReader createKeywordReader(String keywords, int divisor) {
    Bytes[] values = Arrays.stream(keywords.split(" ", -1)).map(Bytes::of).toArray(Bytes[]::new);
    return () -> priority < 0 ? EMPTY : values[priority / divisor % values.length];
  }

  /** Returns a reader of the first parameter of the structured data that has {@code name}. */
  private FieldReader createParameterReader(byte[] name) {
    Buffer text = new Buffer();
    Buffer escaped = new Buffer();
    return () -> {
      byte[] array = data.array();
      for (int index = data.from(), quote;
          (quote = Scan.indexOf(array, index, data.to(), '"')) < data.to();
          index = findClosingQuote(quote) + 1) {
        int from = quote - 1 - name.length;
        if (from > index
            && array[from - 1] == ' '
            && Arrays.equals(array, from, quote - 1, name, 0, name.length)) {
          text.clear();
          for (int i = quote + 1, end = findClosingQuote(quote); i < end; i++) {
            i += array[i] == '\\' && "\"\\]".indexOf(array[i + 1]) >= 0 ? 1 : 0;
            text.append(array[i]);
          }
          return Escapes.escape(text, escaped);
        }
      }
      return EMPTY;
    };
  }

  @Override
  public Collection<String> getFieldNames() {
    return List.of(NAMES.split(", ", -1));
  }

  @Override
  boolean isRedundant(String name) {
    return super.isRedundant(name) || name.equals("priority");
  }

  @Override
  public Column.Type getFieldType(String selector, List<Input> files) {
    return switch (selector.toLowerCase(Locale.ROOT)) {
      case "host", "program", "msgid", "data", "message", "facility", "severity" ->
          Column.Type.TEXT;
      case "priority" -> Column.Type.STORED_NUMBER;
      default -> super.getFieldType(selector, files);
    };
  }

  @Override
  boolean parseRecord() {
    int index = readPriority(skipSpaces(line.from()));
    if (isAt('1', index) && isAt(' ', index + 1)) {
      readRfc5424(index + 2);
      return true;
    }
    index = isDigit(index) ? readIsoTime(index) : readTimeWithoutYear(index);
    int tagStart = readToken(index, host);
    if (host.isEmpty()) {
      throw newExpectedException("a host", index);
    }
    byte[] array = line.array();
    // A local socket's messages have no host. An IPv6 address may end in two colons.
    if (array[host.to() - 1] == ':' && array[host.to() - 2] != ':') {
      host.set(array, index, index);
      tagStart = index;
    }
    message.set(array, readTag(tagStart), line.to());
    messageId.set(array, index, index);
    data.set(array, index, index);
    return true;
  }

  private boolean isDigit(int index) {
    return index < line.to() && line.array()[index] >= '0' && line.array()[index] <= '9';
  }

  private int readPriority(int start) {
    priority = -1;
    if (!isAt('<', start)) {
      return start;
    }
    int index = start + 1;
    for (priority = 0; isDigit(index) && index <= start + 3; index++) {
      priority = 10 * priority + line.array()[index] - '0';
    }
    if (index == start + 1 || !isAt('>', index) || priority > MAX_PRIORITY) {
      throw newExpectedException("a priority from <0> to <" + MAX_PRIORITY + ">", start);
    }
    return skipSpaces(index + 1);
  }

  private int readIsoTime(int start) {
    int next = readToken(start, token);
    // A date alone is not a time: the next token would be read as the host.
    time =
        token.length() > "2026-03-01T10".length()
            ? logTimes.parseIso(line.array(), start, token.to())
            : Times.INVALID;
    if (time == Times.INVALID) {
      throw newTimeException(start);
    }
    return next;
  }

  private int readTimeWithoutYear(int start) {
    byte[] array = line.array();
    int monthName = ((int) Scan.getWordUnchecked(array, start) & 0xFFFFFF) | 0x202020;
    if (monthName != cachedMonthName) {
      int offset = MONTHS.indexOf(new String(array, start, 3, UTF_8).toLowerCase(Locale.ROOT));
      month = offset % 3 == 0 ? offset / 3 + 1 : 0;
      cachedMonthName = monthName;
    }
    if (month == 0 || !isAt(' ', start + 3)) {
      throw newTimeException(start);
    }
    int index = skipSpaces(start + 3);
    int day = 0;
    for (int limit = index + 2; index < limit && isDigit(index); index++) {
      day = 10 * day + array[index] - '0';
    }
    if (day < 1 || day > 31 || !isAt(' ', index) || index + TIME_OF_DAY_LENGTH >= line.to()) {
      throw newTimeException(start);
    }
    int next = readToken(index + 1, token);
    int seconds =
        token.length() == TIME_OF_DAY_LENGTH ? LogTimes.parseTimeOfDay(array, token.from()) : -1;
    long sinceMidnight = seconds >= 0 ? seconds * Times.SECOND : parseIrregularTimeOfDay(start);
    if (needsTime) {
      time = getMidnight(day, start) + sinceMidnight;
    }
    return next;
  }

  /**
   * Returns the microseconds since midnight of {@link #token}, with a fraction or a leap second.
   */
  private long parseIrregularTimeOfDay(int start) {
    isoTime.clear().append("1970-01-01T").append(token);
    long micros = logTimes.parseIso(isoTime.array(), 0, isoTime.length());
    if (micros == Times.INVALID || token.length() < TIME_OF_DAY_LENGTH) {
      throw newTimeException(start);
    }
    return micros;
  }

  /** Returns the start of {@code day} of {@link #month}, in the year that {@code --year} gives. */
  private long getMidnight(int day, int start) {
    if (month == cachedMonth && day == cachedDay) {
      return cachedMidnight;
    }
    String text = Messages.quote(new Slice().set(line.array(), start, token.to()));
    if (firstMonth == null) {
      throw BadRecordException.newFatal(
          "the time " + text + " has no year",
          "Give --year 2026; or, for a log that runs into a new year, its first month: --year 2025-12.");
    }
    int year = firstMonth.getYear();
    // A step back of half a year or more is a new year rather than lines out of order.
    if (!isMonthSpecified && cachedMonth - month >= 6) {
      throw BadRecordException.newFatal(
          "the time %s follows one in %s, so the log may span two years"
              .formatted(text, Month.of(cachedMonth).getDisplayName(TextStyle.FULL, Locale.US)),
          "Give the year and month of the log's first line, as --year YYYY-MM; or --year %1$s-01 if all its times are in %1$s."
              .formatted(year));
    }
    YearMonth yearMonth = YearMonth.of(month < firstMonth.getMonthValue() ? year + 1 : year, month);
    if (!yearMonth.isValidDay(day)) {
      throw new BadRecordException(
          "the time " + text + " does not exist in " + yearMonth.getYear(), "Check --year.");
    }
    cachedMonth = month;
    cachedDay = day;
    cachedMidnight = yearMonth.atDay(day).toEpochDay() * Times.DAY;
    return cachedMidnight;
  }

  private BadRecordException newTimeException(int start) {
    return newExpectedException("a time such as Dec  2 11:16:57 or 2026-12-02T11:16:57Z", start);
  }

  /** Reads {@code PROGRAM[PID]:} or {@code PROGRAM:}, if present; returns the message's index. */
  private int readTag(int start) {
    byte[] array = line.array();
    int end = findTagEnd(start);
    int pidEnd = isAt('[', end) && end > start ? indexOf(']', end) : line.to();
    if (isAt(' ', end)) {
      int limit = Math.min(start + MAX_PROGRAM_LENGTH, line.to());
      int bracket = Scan.indexOf(array, end, limit, '[');
      pidEnd =
          bracket < Scan.indexOf(array, end, limit, ':')
              ? Scan.skipDigits(array, bracket + 1, line.to())
              : line.to();
      if (pidEnd > bracket + 1 && isAt(']', pidEnd) && isAt(':', pidEnd + 1)) {
        end = bracket;
      } else {
        pidEnd = line.to();
      }
    }
    boolean hasPid = pidEnd < line.to();
    boolean hasTag = hasPid || isAt(':', end);
    program.set(array, start, hasTag ? end : start);
    pid.set(array, hasPid ? end + 1 : start, hasPid ? pidEnd : start);
    if (!hasTag) {
      return start;
    }
    int index = hasPid ? pidEnd + 1 : end;
    index += isAt(':', index) ? 1 : 0;
    return index + (isAt(' ', index) ? 1 : 0);
  }

  private int findTagEnd(int from) {
    for (int index = from; index < line.to(); index += Long.BYTES) {
      long word = Scan.getWordUnchecked(line.array(), index);
      long marks =
          Scan.markFirst(word, '[') | Scan.markFirst(word, ':') | Scan.markFirst(word, ' ');
      if (marks != 0) {
        return Math.min(index + Scan.findFirstMark(marks), line.to());
      }
    }
    return line.to();
  }

  private void readRfc5424(int start) {
    byte[] array = line.array();
    time = Times.INVALID;
    int index = isAt('-', start) && isAt(' ', start + 1) ? start + 2 : readIsoTime(start);
    index = readOptional(index, host, "a host");
    index = readOptional(index, program, "a program");
    index = readOptional(index, pid, "a process id");
    index = readOptional(index, messageId, "a message id");
    int end = index;
    while (isAt('[', end)) {
      end = skipElement(end);
    }
    data.set(array, index, end);
    end += end == index && isAt('-', end) ? 1 : 0;
    if (end == index || (end < line.to() && array[end] != ' ' && array[end] != '\n')) {
      throw newExpectedException("[structured data] or -", index);
    }
    index = Math.min(end + 1, line.to());
    index += index + 3 <= line.to() && Utf8.isByteOrderMark(array, index) ? 3 : 0;
    message.set(array, index, line.to());
  }

  /** Reads a token of RFC 5424's header, in which a dash is a missing value. */
  private int readOptional(int start, Slice field, String description) {
    int next = readToken(start, field);
    if (field.isEmpty()) {
      throw newExpectedException(description + " or -", start);
    }
    if (isDash(field)) {
      field.set(line.array(), start, start);
    }
    return next;
  }

  /** Returns the index after the element {@code [ID NAME="VALUE" ...]} at {@code start}. */
  private int skipElement(int start) {
    int bracket = start;
    for (int index = start; index < line.to(); ) {
      bracket = bracket > index ? bracket : indexOf(']', index);
      int quote = Scan.indexOf(line.array(), index, bracket, '"');
      if (quote == bracket && bracket < line.to()) {
        return bracket + 1;
      }
      index = quote == bracket ? line.to() : findClosingQuote(quote) + 1;
    }
    throw newTruncatedException("the structured data", start);
  }

  @Override
  String getAdvice() {
    return "Check that the log is syslog. If a message has several lines, give --record-start.";
  }
}
