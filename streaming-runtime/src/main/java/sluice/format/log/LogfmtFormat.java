package sluice.format.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.format.FieldReader;
import sluice.format.JsonConvertible;
import sluice.format.RawField;
import sluice.io.Input;
import sluice.plan.context.TaskContext;
import sluice.types.schema.Column;

/**
 * Lines of {@code key=value} pairs, in which a value may be a quoted string. A selector is a key.
 * Of two pairs with one key the last counts, and a key alone has the value {@code true}.
 */
final class LogfmtFormat extends LogLineFormat implements JsonConvertible {
  private static final int ESC = 0x1B;
  private static final Bytes TRUE = Bytes.of("true");

  /** The number of records whose keys are listed when a selected key is never found. */
  private static final int SAMPLE_RECORD_COUNT = 10;

  /** A key that is selected or probed, and its value. */
  private static final class Key {
    final byte[] name;
    final long firstWord;
    final Slice value = new Slice();
    boolean isQuoted;

    /** The {@link LogfmtFormat#recordNumber} of the last record with this key, or 0. */
    long recordNumber;

    Key(String name) {
      this.name = name.getBytes(UTF_8);
      this.firstWord = Scan.getWord(this.name, 0);
    }
  }

  /** Receives a pair as {@code key=value} in {@code [keyFrom, pairTo)} of the line. */
  private interface PairVisitor {
    void visitPair(int keyFrom, int keyTo, int pairTo, boolean isQuoted);
  }

  private Key[] keys = {};

  /** Has the bit {@link #getFilterBit} of each of {@link #keys}. */
  private long keyFilter;

  private final List<String> selectors = new ArrayList<>();
  private final Set<String> sampleNames = new LinkedHashSet<>();
  private long recordNumber;
  private long validRecordCount;

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    if (selector.equals("0")) {
      return super.selectField(selector, singleCell);
    }
    if (!selector.matches("[^\\s=\"]+")) {
      throw new IllegalArgumentException("Select a key of the log, or 0 for the line.");
    }
    selectors.add(selector);
    Key key = addKey(selector);
    FieldReader quoted = new EscapedField(key.value, /* hasUnicodeEscapes= */ true);
    FieldReader unquoted = new RawField(key.value);
    return () ->
        key.recordNumber != recordNumber
            ? EMPTY
            : key.isQuoted ? quoted.readCells() : unquoted.readCells();
  }

  private Key addKey(String name) {
    Key added = new Key(name);
    Key key = findKey(added.name, 0, added.name.length);
    if (key != null) {
      return key;
    }
    keys = Arrays.copyOf(keys, keys.length + 1);
    keys[keys.length - 1] = added;
    keyFilter |= getFilterBit((int) added.firstWord, added.name.length);
    return added;
  }

  private static long getFilterBit(int firstByte, int length) {
    return 1L << (firstByte + 11 * length);
  }

  private @Nullable Key findKey(byte[] array, int from, int to) {
    int length = to - from;
    long firstWord = Scan.getWord(array, from) & Scan.getPrefixMask(Math.min(length, Long.BYTES));
    for (Key key : keys) {
      if (key.firstWord == firstWord
          && key.name.length == length
          && (length <= Long.BYTES || Arrays.equals(array, from, to, key.name, 0, length))) {
        return key;
      }
    }
    return null;
  }

  @Override
  public BooleanSupplier createFieldProbe(String name) {
    Key key = addKey(name);
    return () -> key.recordNumber == recordNumber;
  }

  @Override
  public Column.Type getFieldType(String selector, List<Input> files) {
    return selector.equals("0") ? Column.Type.TEXT : Column.Type.UNKNOWN;
  }

  @Override
  public Collection<String> getFieldNames() {
    Set<String> names = new LinkedHashSet<>();
    if (!line.isBlank()) {
      readPairs(createNameCollector(names));
    }
    return names;
  }

  @Override
  boolean parseRecord() {
    recordNumber++;
    readPairs(validRecordCount < SAMPLE_RECORD_COUNT ? createNameCollector(sampleNames) : null);
    validRecordCount++;
    return true;
  }

  private PairVisitor createNameCollector(Set<String> names) {
    return (keyFrom, keyTo, pairTo, isQuoted) -> {
      if (pairTo > keyTo) {
        names.add(new String(line.array(), keyFrom, keyTo - keyFrom, UTF_8));
      }
    };
  }

  @Override
  public FieldReader selectAsJson() {
    JsonRecord json = new JsonRecord();
    Slice name = new Slice();
    Slice value = new Slice();
    FieldReader quoted = new EscapedField(value, /* hasUnicodeEscapes= */ true);
    Buffer decoded = new Buffer();
    PairVisitor visitor =
        (keyFrom, keyTo, pairTo, isQuoted) -> {
          locateValue(keyTo, pairTo, isQuoted, value);
          json.addMember(
              name.set(line.array(), keyFrom, keyTo),
              isQuoted ? Escapes.unescape(quoted.readCells(), decoded) : value,
              /* isString= */ isQuoted);
        };
    return () -> {
      json.start();
      readPairs(visitor);
      return json.finish();
    };
  }

  /** Sets the values of {@link #keys}, and passes each pair to {@code visitor} if not null. */
  private void readPairs(@Nullable PairVisitor visitor) {
    byte[] array = line.array();
    int to = line.to();
    boolean hasPair = false;
    // In a record of several lines, the pairs end at the first line end outside quotes.
    for (int index = line.from(); index < to && array[index] != '\n'; ) {
      if (array[index] == ESC) {
        throw new BadRecordException(
            "the line has a terminal's escape codes: " + Messages.quote(line),
            "Turn off the logger's colors, or remove them: sed 's/\\x1b\\[[0-9;]*m//g'.");
      }
      if (isSeparator(array[index])) {
        index++;
        continue;
      }
      int keyFrom = index;
      int keyTo = findKeyEnd(array, index, to);
      boolean hasValue = isAt('=', keyTo);
      if (keyTo == keyFrom || isAt('"', keyTo)) {
        throw newExpectedException("key=value", keyFrom);
      }
      boolean isQuoted = hasValue && isAt('"', keyTo + 1);
      index =
          isQuoted
              ? skipQuoted(keyFrom, keyTo + 1)
              : hasValue ? findValueEnd(array, keyTo + 1, to) : keyTo;
      hasPair |= hasValue;
      if ((keyFilter & getFilterBit(array[keyFrom], keyTo - keyFrom)) != 0) {
        setValue(findKey(array, keyFrom, keyTo), keyTo, index, isQuoted);
      }
      if (visitor != null) {
        visitor.visitPair(keyFrom, keyTo, index, isQuoted);
      }
      index += array[index] == ' ' ? 1 : 0;
    }
    if (!hasPair) {
      throw newExpectedException("key=value", line.from());
    }
  }

  private void setValue(@Nullable Key key, int keyTo, int pairTo, boolean isQuoted) {
    // A word of an unquoted message must not replace a value.
    if (key == null || (pairTo == keyTo && key.recordNumber == recordNumber)) {
      return;
    }
    locateValue(keyTo, pairTo, isQuoted, key.value);
    key.isQuoted = isQuoted;
    key.recordNumber = recordNumber;
  }

  private void locateValue(int keyTo, int pairTo, boolean isQuoted, Slice value) {
    int quoteLength = isQuoted ? 1 : 0;
    if (pairTo == keyTo) {
      copyBounds(TRUE, value);
    } else {
      value.set(line.array(), keyTo + 1 + quoteLength, pairTo - quoteLength);
    }
  }

  /** Returns the index after the string whose opening quote is at {@code start}. */
  private int skipQuoted(int keyFrom, int start) {
    byte[] array = line.array();
    int end = findClosingQuote(start);
    if (end == line.to()) {
      throw newTruncatedException(
          "the value of " + Messages.quote(new Slice().set(array, keyFrom, start - 1)), start);
    }
    if (end + 1 < line.to() && !isSeparator(array[end + 1])) {
      throw newExpectedException("a space after the closing quote", end + 1);
    }
    return end + 1;
  }

  private static boolean isSeparator(byte value) {
    return (value & 0xFF) <= ' ';
  }

  /** Marks spaces and control characters. Only the first mark is exact. */
  private static long markSeparators(long word) {
    return Scan.maskAscii(word, word - Scan.LOW_BITS * (' ' + 1));
  }

  private static int findKeyEnd(byte[] array, int from, int to) {
    for (int index = from; index < to; index += Long.BYTES) {
      long word = Scan.getWordUnchecked(array, index);
      long marks = markSeparators(word) | Scan.markFirst(word, '=') | Scan.markFirst(word, '"');
      if (marks != 0) {
        return Math.min(index + Scan.findFirstMark(marks), to);
      }
    }
    return to;
  }

  private static int findValueEnd(byte[] array, int from, int to) {
    // Two words a step, as most values then take one step and no exit is mispredicted.
    for (int index = from; index < to; index += 2 * Long.BYTES) {
      int offset =
          Scan.findFirstMark(
              markSeparators(Scan.getWordUnchecked(array, index)),
              markSeparators(Scan.getWordUnchecked(array, index + Long.BYTES)));
      if (offset < 2 * Long.BYTES) {
        return Math.min(index + offset, to);
      }
    }
    return to;
  }

  @Override
  public void finish(TaskContext context) {
    for (int i = 0; i < selectors.size() && validRecordCount > 0; i++) {
      context.reportField(selectors.get(i), addKey(selectors.get(i)).recordNumber > 0, sampleNames);
    }
  }

  @Override
  String getAdvice() {
    return "Check that the log is logfmt. If a record has several lines, as with a stack trace, give --record-start.";
  }
}
