package sluice.format.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.bytes.Utf8;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.format.FieldReader;
import sluice.format.JsonConvertible;
import sluice.format.RawField;
import sluice.format.StatefulLineFormat;
import sluice.io.Input;
import sluice.io.block.BlockSequencer.Handoff;
import sluice.plan.context.TaskContext;
import sluice.types.schema.Column;
import sluice.types.time.Times;

/**
 * The W3C extended log format, as CloudFront and IIS write it. Each {@code #Fields:} directive
 * names the values of the lines after it. The state between blocks is that directive's text.
 */
final class W3cLogFormat extends LogLineFormat implements StatefulLineFormat, JsonConvertible {
  private static final String DIRECTIVE = "#fields:";
  private static final Bytes ZERO = Bytes.of("0");
  private static final String NUMBER_NAMES =
      "status|bytes|time-taken|time-to-first-byte|[cs]-port"
          + "|(sc|cs)-(bytes|status|substatus|win32-status|content-len|range-start|range-end)";
  private static final String TEXT_NAMES =
      ".*\\(.*\\)|.*-(ip|method|uri|uri-stem|uri-query|username|host|version)";

  /** The W3C fields that provide each standard field, in order of preference. */
  private static final Map<String, List<String>> STANDARD_SOURCES =
      Map.ofEntries(
          Map.entry("host", List.of("c-ip")),
          Map.entry("vhost", List.of("x-host-header", "cs-host", "cs(host)")),
          Map.entry("user", List.of("cs-username")),
          Map.entry("method", List.of("cs-method")),
          Map.entry("path", List.of("cs-uri-stem", "cs-uri")),
          Map.entry("query", List.of("cs-uri-query", "cs-uri")),
          Map.entry("status", List.of("sc-status")),
          Map.entry("bytes", List.of("sc-bytes", "bytes")),
          Map.entry("referer", List.of("cs(referer)", "cs(referrer)")),
          Map.entry("referrer", List.of("cs(referer)", "cs(referrer)")),
          Map.entry("agent", List.of("cs(user-agent)")));

  /** The standard fields whose dash is text, as in the combined log. */
  private static final Set<String> KEEPS_DASH =
      Set.of("host", "vhost", "user", "referer", "referrer", "agent");

  /** A selected field, and its position under the current directive. */
  private final class Field {
    final List<String> sources;
    final Slice text = new Slice();
    final Buffer scratch = new Buffer();

    /** The index of the field's value, or -1 if the directive lacks it. */
    int index = -1;

    /** Whether the value is a URI, of which the field is the path or the query. */
    boolean isUriPart;

    /** Whether any record's directive has had the field. */
    boolean wasFound;

    Field(String name) {
      sources = getSources(name);
      fields.add(this);
    }

    Slice readText() {
      return index < 0 ? text.set(line.array(), 0, 0) : values.getValue(index, text, scratch);
    }
  }

  private final W3cLine values = new W3cLine();
  private final List<Field> fields = new ArrayList<>();
  private final Map<String, Field> selectedFields = new LinkedHashMap<>();
  private final Set<String> namesSeen = new LinkedHashSet<>();
  private final Field date = new Field("date");
  private final Field timeOfDay = new Field("time");
  private final Buffer timeText = new Buffer();
  private boolean needsTimeOfDay;
  private boolean needsAllValues;

  /** The text after the current {@code #Fields:}, or an empty string before the first. */
  private String directive = "";

  private List<String> names = List.of();
  private List<Bytes> encodedNames = List.of();

  /** The number of leading values that the fields need, or -1 until they are resolved. */
  private int neededCount = -1;

  private static List<String> getSources(String name) {
    return STANDARD_SOURCES.getOrDefault(name, List.of(name));
  }

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    String name = selector.toLowerCase(Locale.ROOT);
    if (name.equals("0") || TIME_NAMES.contains(name)) {
      needsTimeOfDay |= !name.equals("0") && !name.equals("date");
      return super.selectField(selector, singleCell);
    }
    Field field = new Field(name);
    selectedFields.put(selector, field);
    FieldReader reader =
        name.matches(NUMBER_NAMES)
            ? createNumberReader(selector, field.text)
            : new RawField(field.text);
    boolean keepsDash = KEEPS_DASH.contains(name);
    boolean isPath = name.equals("path");
    Bytes dashValue = name.equals("bytes") ? ZERO : EMPTY;
    return () -> {
      Slice text = field.readText();
      if (isDash(text) && !keepsDash) {
        return dashValue;
      }
      if (field.isUriPart) {
        int mark = Scan.indexOf(text.array(), text.from(), text.to(), '?');
        text.set(
            text.array(),
            isPath ? text.from() : Math.min(mark + 1, text.to()),
            isPath ? mark : text.to());
      }
      return reader.readCells();
    };
  }

  @Override
  public FieldReader selectAsJson() {
    needsAllValues = true;
    JsonRecord json = new JsonRecord();
    Slice value = new Slice();
    Buffer scratch = new Buffer();
    return () -> {
      json.start();
      for (int i = 0; i < encodedNames.size(); i++) {
        values.getValue(i, value, scratch);
        json.addMember(encodedNames.get(i), isDash(value) ? EMPTY : value, /* isString= */ false);
      }
      return json.finish();
    };
  }

  @Override
  public Column.Type getFieldType(String selector, List<Input> files) {
    String name = selector.toLowerCase(Locale.ROOT);
    if (name.matches(NUMBER_NAMES)) {
      return Column.Type.STORED_NUMBER;
    }
    return STANDARD_SOURCES.containsKey(name) || name.matches(TEXT_NAMES)
        ? Column.Type.TEXT
        : super.getFieldType(selector, files);
  }

  @Override
  public Collection<String> getFieldNames() {
    return names;
  }

  @Override
  public BooleanSupplier createFieldProbe(String name) {
    Field field = new Field(name);
    return () -> field.index >= 0;
  }

  @Override
  public boolean needsWholeFile(Bytes firstLine) {
    return true;
  }

  @Override
  public void indexBlock(Bytes block) {
    values.setBlock(block);
  }

  @Override
  public void startBlock(Bytes lines, Handoff handoff) {
    String last = findLastDirective(lines);
    String previous = handoff.takeState() instanceof String text ? text : "";
    handoff.passState(last != null ? last : previous);
    setDirective(previous);
  }

  @Override
  public void endBlock(Handoff handoff) {}

  @Override
  public void endSplit(Object state) {}

  /** Returns the text after the last {@code #Fields:} that starts one of {@code lines}, or null. */
  private static @Nullable String findLastDirective(Bytes lines) {
    byte[] array = lines.array();
    String last = null;
    for (int index = lines.from(), end;
        (index = Scan.indexOf(array, index, lines.to(), '#')) < lines.to();
        index = end) {
      int from = Scan.trimSpaces(array, lines.from(), index);
      while (from - 3 >= lines.from() && Utf8.isByteOrderMark(array, from - 3)) {
        from -= 3;
      }
      end = Scan.findLineEnd(array, index, lines.to());
      if (from == lines.from() || Scan.isLineEnd(array[from - 1])) {
        String text = parseDirective(array, index, end);
        last = text != null ? text : last;
      }
    }
    return last;
  }

  /** Returns the text after {@code #Fields:}, or null if the line is another directive. */
  private static @Nullable String parseDirective(byte[] array, int from, int to) {
    String text = new String(array, from, to - from, UTF_8);
    return text.regionMatches(/* ignoreCase= */ true, 0, DIRECTIVE, 0, DIRECTIVE.length())
        ? text.substring(DIRECTIVE.length()).strip()
        : null;
  }

  private void setDirective(String text) {
    if (!text.equals(directive)) {
      directive = text;
      names = text.isEmpty() ? List.of() : List.of(text.split("\\s+", -1));
      neededCount = -1;
    }
  }

  /** Finds each field under the current directive. It runs for that directive's first record. */
  private void resolveFields() {
    if (names.isEmpty()) {
      throw BadRecordException.newFatal(
          "no #Fields: line precedes " + Messages.quote(line),
          "Check that the log is W3C's, and read it from its start, where that line names the fields.");
    }
    List<String> lowerCaseNames =
        names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    encodedNames = names.stream().map(Bytes::of).toList();
    int count = needsAllValues ? names.size() : 0;
    for (Field field : fields) {
      field.index = -1;
      for (int i = 0; i < field.sources.size() && field.index < 0; i++) {
        field.index = lowerCaseNames.indexOf(field.sources.get(i));
        field.isUriPart = i > 0 && field.sources.get(i).equals("cs-uri");
      }
      field.wasFound |= field.index >= 0;
      count = Math.max(count, field.index + 1);
    }
    if (needsTime && (date.index < 0 || (needsTimeOfDay && timeOfDay.index < 0))) {
      throw BadRecordException.newFatal(
          "#Fields: has no "
              + (date.index < 0 ? "date" : "time")
              + ", so the record's time is unknown",
          "Select other fields. The line has: "
              + Messages.toPrintable(String.join(", ", names))
              + ".");
    }
    namesSeen.addAll(names);
    neededCount = count;
  }

  @Override
  boolean parseRecord() {
    int start = skipSpaces(line.from());
    if (isAt('#', start)) {
      String text = parseDirective(line.array(), start, line.to());
      setDirective(text != null ? text : directive);
      return false;
    }
    if (line.isBlank()) {
      return false;
    }
    if (neededCount < 0) {
      resolveFields();
    }
    int count = values.split(line, names.size(), neededCount);
    if (count != names.size()) {
      throw new BadRecordException(
          "#Fields: has %s, but the line has %s: %s"
              .formatted(
                  Messages.formatCount(names.size(), "name"),
                  Messages.formatCount(count, "value"),
                  Messages.quote(line)),
          getAdvice());
    }
    if (needsTime) {
      readTime();
    }
    return true;
  }

  private void readTime() {
    Bytes day = date.readText();
    timeText.clear().append(day);
    if (needsTimeOfDay) {
      timeText.append('T').append(timeOfDay.readText());
    }
    boolean isMissing = isDash(day) || (needsTimeOfDay && isDash(timeOfDay.text));
    time = logTimes.parseIso(timeText.array(), 0, timeText.length());
    if (time == Times.INVALID && !isMissing) {
      throw newExpectedException("a date and a time such as 2026-03-01 10:00:00", line.from());
    }
  }

  @Override
  public void finish(TaskContext context) {
    if (!namesSeen.isEmpty()) {
      selectedFields.forEach(
          (selector, field) -> context.reportField(selector, field.wasFound, namesSeen));
    }
  }

  @Override
  String getAdvice() {
    return "The line may be truncated, or a value may contain the separator.";
  }
}
