package sluice.format.regex;

import java.util.Collection;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Slice;
import sluice.error.Messages;
import sluice.error.Numbers;
import sluice.format.ColumnNumber;
import sluice.format.FieldReader;
import sluice.format.LineFormat;
import sluice.format.RawField;
import sluice.format.RecordStart;
import sluice.format.delimited.DelimitedFormat;
import sluice.plan.context.TaskContext;
import sluice.types.text.RegexMatcher;

/**
 * The matches of a pattern in a line, or in one of its tab-separated columns. A selector is {@code
 * m0} for the match, {@code m1} onward or a name for a group, or else a column of the line.
 */
public final class MatchFormat implements LineFormat {
  private final RegexMatcher search;
  private final DelimitedFormat columns =
      new DelimitedFormat("\t", /* hasBackslashEscapes= */ false);
  private final Buffer decoded = new Buffer();
  private @Nullable FieldReader subject;
  private boolean hasColumns;
  private boolean searching;
  private int blockEnd;

  /** The lines of the block that end at or before this index have no match. */
  private int noMatchLimit;

  private @Nullable RecordStart recordStart;
  private final Slice record = new Slice();
  private long unmatchedCount;

  public MatchFormat(RegexMatcher search) {
    this.search = search;
  }

  /** Searches records of several lines. Call it before any field is selected. */
  public void setRecordStart(RecordStart start) {
    recordStart = start;
  }

  @Override
  public @Nullable RecordStart getRecordStart() {
    return recordStart;
  }

  @Override
  public void finish(TaskContext context) {
    context
        .counter((recordStart == null ? "Lines" : "Records") + " with no match")
        .add(unmatchedCount);
    unmatchedCount = 0;
  }

  /** Restricts the search to one {@code column} of the line. */
  public void setSearchColumn(String column) {
    subject = selectColumn(column, /* singleCell= */ false);
  }

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    if (ColumnNumber.parse(selector) != null) {
      return selectColumn(selector, singleCell);
    }
    if (search.hasGroup(selector) && !selector.equals("m0")) {
      return new Group(selector, 0);
    }
    long number = selector.startsWith("m") ? Numbers.parseNonNegative(selector.substring(1)) : -1;
    if (number < 0 || number > search.getGroupCount()) {
      throw new IllegalArgumentException(
          "Select m0 for the match, a group by its name or from m1 (the pattern has "
              + Messages.formatCount(search.getGroupCount(), "group")
              + "), or a column from 1.");
    }
    return new Group(null, (int) number);
  }

  @Override
  public Collection<String> getFieldNames() {
    return search.getGroupNames();
  }

  @Override
  public BooleanSupplier createFieldProbe(String name) {
    boolean isKnown =
        search.hasGroup(name)
            || (name.matches("m\\d{1,6}")
                && Numbers.parseNonNegative(name.substring(1)) <= search.getGroupCount());
    return () -> isKnown;
  }

  private FieldReader selectColumn(String selector, boolean singleCell) {
    if (recordStart != null) {
      if (!selector.equals("0")) {
        throw new IllegalArgumentException(
            "With --record-start a record has no columns. Select a group, or 0 for the record.");
      }
      return new RawField(record);
    }
    hasColumns = true;
    return columns.selectField(selector, singleCell);
  }

  @Override
  public void indexBlock(Bytes block) {
    blockEnd = block.to();
    noMatchLimit = -1;
    if (hasColumns) {
      columns.indexBlock(block);
    }
  }

  @Override
  public boolean parseLine(Bytes line) {
    searching = false;
    if (hasColumns ? !columns.parseLine(line) : line.isEmpty()) {
      return false;
    }
    record.set(line.array(), line.from(), line.to());
    if (noMatchLimit < line.from()) {
      noMatchLimit = search.findCandidate(line.array(), line.from(), blockEnd);
    }
    searching =
        noMatchLimit < line.to()
            && search.reset(
                Escapes.unescape(subject == null ? line : subject.readCells(), decoded));
    boolean found = searching && next();
    unmatchedCount += found ? 0 : 1;
    return found;
  }

  @Override
  public boolean next() {
    boolean found = searching;
    searching = false; // Stays false if the search throws.
    while (found && (found = search.find()) && search.isEmptyMatch()) {
      // An empty match is not a record.
    }
    searching = found;
    return found;
  }

  private final class Group implements FieldReader {
    private final @Nullable String name;
    private final int number;
    private final Slice text = new Slice();
    private final Buffer escaped = new Buffer();

    Group(@Nullable String name, int number) {
      this.name = name;
      this.number = number;
    }

    @Override
    public Bytes readCells() {
      return Escapes.escape(
          name == null ? search.getGroup(number, text) : search.getGroup(name, text), escaped);
    }
  }
}
