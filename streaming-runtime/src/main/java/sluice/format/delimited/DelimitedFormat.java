package sluice.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Backslashes;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.bytes.Utf8;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.format.ColumnNumber;
import sluice.format.FieldReader;
import sluice.format.LineFormat;
import sluice.format.PartFiles;
import sluice.format.RangeVector;
import sluice.io.block.Bitmap;
import sluice.io.block.LineRun;
import sluice.plan.context.TaskContext;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;
import sluice.types.vector.Vector;

/**
 * Lines of cells between separators, with no quoting. A selector is a {@link ColumnNumber}.
 *
 * <p>Stages write missing values as empty cells between tabs, so a blank tab-separated line is a
 * record if it has the selected columns.
 */
public final class DelimitedFormat implements LineFormat {
  private static final Bytes NULL = Bytes.of("\\N");

  private final byte[] separator;
  private final int separatorLength;
  private final boolean hasBackslashEscapes;

  /** Whether each column's raw text is its cell, because it can contain no tab and no escape. */
  private final boolean verbatim;

  /** Whether the bitmap locates separators, which requires one byte that cannot be escaped. */
  private final boolean indexed;

  private final Buffer decoded = new Buffer();
  private final Slice undecoded = new Slice();
  private final ColumnRange wholeLine;

  private final Bitmap separators = new Bitmap();
  private byte[] block = {};

  /** As {@link #verbatim}, for the current indexed block. */
  private boolean isBlockVerbatim;

  private int lineEnd;
  private boolean rejectsRuns;

  /** The highest selected column, which is located for every row to check that it exists. */
  private @Nullable Column lastColumn;

  /** The row of the batch whose separators are not yet in {@link #ends}, or -1. */
  private int unsplitRow = -1;

  private final Slice rowLine = new Slice();
  private final List<Column> columns = new ArrayList<>();

  /** Whether the file is a job's part file, in which an empty line is one missing value. */
  private boolean isPartFile;

  private final LineRun run = new LineRun(RowSelection.MAX_ROWS);

  /**
   * Column n spans {@code [ends[n - 1] + separatorLength, ends[n])}, up to the last selected one.
   */
  private int[] ends = new int[1];

  /**
   * Creates the format for a non-empty {@code separator}.
   *
   * @param hasBackslashEscapes whether to decode {@link Backslashes} in the columns
   */
  public DelimitedFormat(String separator, boolean hasBackslashEscapes) {
    this.separator = separator.getBytes(UTF_8);
    this.separatorLength = this.separator.length;
    this.hasBackslashEscapes = hasBackslashEscapes;
    this.verbatim = isTabSeparated() && !hasBackslashEscapes;
    this.indexed = separatorLength == 1 && (isTabSeparated() || !hasBackslashEscapes);
    this.wholeLine = new ColumnRange(1, /* asCells= */ isTabSeparated());
  }

  /** Makes consecutive separators an error, because they could be padding or empty columns. */
  public DelimitedFormat rejectSeparatorRuns() {
    rejectsRuns = true;
    return this;
  }

  public boolean isTabSeparated() {
    return separatorLength == 1 && separator[0] == '\t';
  }

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    ColumnNumber parsed = ColumnNumber.parseOrThrow(selector);
    int column = Math.max(1, parsed.number());
    ends = Arrays.copyOf(ends, Math.max(ends.length, column + 1));
    if (parsed.number() > 0 && !parsed.isOpenRange()) {
      return getColumn(column);
    }
    return new ColumnRange(
        column, /* asCells= */ !singleCell && (isTabSeparated() || parsed.isOpenRange()));
  }

  /** Each column has one reader, so that it is located and parsed once for all its uses. */
  private Column getColumn(int number) {
    for (Column existing : columns) {
      if (existing.column == number) {
        return existing;
      }
    }
    columns.add(new Column(number));
    return columns.get(columns.size() - 1);
  }

  @Override
  public void setUp(TaskContext context) {
    isPartFile = PartFiles.isPart(context.currentFile());
  }

  @Override
  public void indexBlock(Bytes lines) {
    byte[] bytes = lines.array();
    block = bytes;
    if (!indexed) {
      return;
    }
    Bitmap found = separators;
    int separatorByte = separator[0];
    long tabs = 0;
    for (int index = 0, wordCount = found.ensureCapacity(lines); index < wordCount; index++) {
      long word = Scan.getWordUnchecked(bytes, index * Long.BYTES);
      found.setWord(index, Scan.markAll(word, separatorByte));
      tabs |= verbatim ? 0 : Scan.markFirst(word, '\t');
    }
    isBlockVerbatim = verbatim || (tabs == 0 && !hasBackslashEscapes);
  }

  @Override
  public boolean parseLine(Bytes line) {
    unsplitRow = -1;
    byte[] array = line.array();
    int from = line.from();
    int to = line.to();
    boolean blank = isBlank(array, from, to);
    if (blank && (!isTabSeparated() || (from == to && !isPartFile))) {
      return false;
    }
    int[] ends = this.ends;
    ends[0] = from - separatorLength;
    lineEnd = to;
    int found = indexed ? splitAtByte(from, to) : splitAtText(to);
    if (found < ends.length - 1) {
      ends[++found] = to;
      if (found < ends.length - 1) {
        if (blank) {
          return false;
        }
        throw newTooFewColumnsException(found, line);
      }
    }
    if (rejectsRuns) {
      rejectRuns(line);
    }
    return true;
  }

  @Override
  public @Nullable LineRun getBatchLines() {
    return indexed && !rejectsRuns ? run : null;
  }

  @Override
  public void readBatch(RecordBatch batch) {
    RowSelection rows = batch.selection;
    int retained = findUnusualStart();
    for (int row = retained; row < run.count; row++) {
      rows.rows[retained] = row;
      retained += !isUnusualStart(block[run.starts[row]]) || readRow(batch, row) ? 1 : 0;
    }
    rows.count = retained;
    if (ends.length > 2) {
      removeShortRows(batch, rows);
    }
  }

  private int findUnusualStart() {
    byte[] array = block;
    int[] starts = run.starts;
    int row = 0;
    for (int count = run.count; row < count && !isUnusualStart(array[starts[row]]); ) {
      row++;
    }
    return row;
  }

  /** Returns whether a line with this {@code first} byte may be blank or have a byte order mark. */
  private boolean isUnusualStart(int first) {
    return first == separator[0] || first == (byte) 0xEF || (first & 0xFF) <= ' ';
  }

  private void removeShortRows(RecordBatch batch, RowSelection rows) {
    lastColumn = lastColumn == null ? getColumn(ends.length - 1) : lastColumn;
    int[] bounds = lastColumn.getVector().getRawCells(rows).bounds;
    int retained = findShortRow(rows.rows, rows.count, bounds);
    for (int i = retained; i < rows.count; i++) {
      int row = rows.rows[i];
      rows.rows[retained] = row;
      retained += bounds[2 * row] <= run.ends[row] || readRow(batch, row) ? 1 : 0;
    }
    rows.count = retained;
  }

  private int findShortRow(int[] rows, int count, int[] lastBounds) {
    int[] lineEnds = run.ends;
    int i = 0;
    while (i < count && lastBounds[2 * rows[i]] <= lineEnds[rows[i]]) {
      i++;
    }
    return i;
  }

  /** Parses one {@code row} of the batch individually, and returns whether it is a valid record. */
  private boolean readRow(RecordBatch batch, int row) {
    while (run.starts[row] + 3 <= run.ends[row] && Utf8.isByteOrderMark(block, run.starts[row])) {
      run.starts[row] += 3;
    }
    try {
      return parseLine(rowLine.set(block, run.starts[row], run.ends[row]));
    } catch (BadRecordException e) {
      batch.fail(row, e);
      return false;
    }
  }

  @Override
  public void moveToRow(int row) {
    unsplitRow = row;
  }

  /** Finds the separators of the current row, if {@link #moveToRow} has deferred that. */
  private void splitCurrentRow() {
    if (unsplitRow >= 0) {
      parseLine(rowLine.set(block, run.starts[unsplitRow], run.ends[unsplitRow]));
    }
  }

  private void rejectRuns(Bytes line) {
    for (int column = 1; column < ends.length; column++) {
      if (ends[column] == ends[column - 1] + separatorLength && ends[column] < lineEnd) {
        throw BadRecordException.newFatal(
            "the spaces in "
                + Messages.quote(line)
                + " could be padding, or separate empty columns",
            "Give --sep blank to split at runs of spaces, as awk does; or --sep '\\x20' to split at each space.");
      }
    }
  }

  @Override
  public Bytes formatRecord(Bytes line) {
    return hasBackslashEscapes && Backslashes.hasBackslash(line) ? wholeLine.readCells() : line;
  }

  /** Returns whether the current line has more than {@code width} columns. */
  public boolean isWiderThan(int width) {
    int start = ends[0] + separatorLength;
    if (indexed) {
      return separators.findNthSetBit(width, start, lineEnd) < lineEnd;
    }
    for (int column = 0; column < width && start <= lineEnd; column++) {
      start = findSeparator(start, lineEnd) + separatorLength;
    }
    return start <= lineEnd;
  }

  /**
   * Returns whether {@code line} has only separators and spaces, like a spreadsheet's empty row.
   */
  public boolean isBlank(Bytes line) {
    return isBlank(line.array(), line.from(), line.to());
  }

  private boolean isBlank(byte[] array, int from, int to) {
    int index = from;
    while (index < to) {
      if (array[index] == separator[0]
          && Arrays.equals(
              array, index, Math.min(index + separatorLength, to), separator, 0, separatorLength)) {
        index += separatorLength;
      } else if (array[index] == ' ') {
        index++;
      } else {
        return false;
      }
    }
    return true;
  }

  /** Stores separator offsets in {@link #ends} until it is full, and returns how many it found. */
  private int splitAtByte(int from, int to) {
    int[] ends = this.ends;
    int found = 0;
    int base = from;
    long bits = separators.getWindow(base, to);
    while (found < ends.length - 1) {
      if (bits != 0) {
        ends[++found] = base + Long.numberOfTrailingZeros(bits);
        bits &= bits - 1;
      } else if ((base += Bitmap.WINDOW) < to) {
        bits = separators.getWindow(base, to);
      } else {
        break;
      }
    }
    return found;
  }

  private int splitAtText(int to) {
    int found = 0;
    for (int index; found < ends.length - 1; ends[++found] = index) {
      index = findSeparator(ends[found] + separatorLength, to);
      if (index == to) {
        break;
      }
    }
    return found;
  }

  /**
   * Finds the next unescaped separator. A literal tab is never escaped: {@code \t} is written
   * instead.
   */
  private int findSeparator(int from, int to) {
    int index = Scan.indexOf(block, from, to, separator);
    while (hasBackslashEscapes
        && !isTabSeparated()
        && index < to
        && Backslashes.isEscaped(block, from, index)) {
      index = Scan.indexOf(block, index + separatorLength, to, separator);
    }
    return index;
  }

  /** Appends the column {@code block[from, to)} as one cell. */
  private Buffer appendCell(int from, int to, Buffer out) {
    if (!hasBackslashEscapes) {
      return Escapes.appendEscaped(block, from, to, out);
    }
    // This is a partial state, because text that resembled one would have its backslash doubled.
    if (Escapes.hasStatePrefix(undecoded.set(block, from, to))) {
      return out.append(undecoded);
    }
    if (undecoded.contentEquals(NULL)) {
      return out;
    }
    for (int start = from, end; start < to; start = end) {
      // The backslash before a separator is dropped.
      end = Scan.indexOf(block, start + 1, to, separator);
      Bytes text =
          Backslashes.decode(undecoded.set(block, start, end < to ? end - 1 : to), decoded);
      Escapes.appendEscaped(text.array(), text.from(), text.to(), out);
    }
    return out;
  }

  private BadRecordException newTooFewColumnsException(int found, Bytes line) {
    String advice = "Check the column numbers, which start at 1.";
    if (found == 1) {
      boolean isHive = Scan.indexOf(line.array(), line.from(), line.to(), 1) < line.to();
      advice =
          "Name the separator with --sep, if it is not "
              + Messages.quote(Bytes.of(separator))
              + (isHive ? ". Hive's is '\\x01'." : ". For runs of spaces, give --sep blank.");
    }
    return ColumnNumber.newTooFewColumnsException(ends.length - 1, found, line, advice);
  }

  private final class Column implements FieldReader {
    private final int column;
    private final Slice text = new Slice();
    private final Buffer escaped = new Buffer();

    private @Nullable ColumnVector vector;

    Column(int column) {
      this.column = column;
    }

    @Override
    public Bytes readCells() {
      splitCurrentRow();
      text.set(block, ends[column - 1] + separatorLength, ends[column]);
      return verbatim && !Escapes.hasStatePrefix(text) ? text : convertText();
    }

    @Override
    public Vector readVector(RecordBatch batch, RowSelection rows) {
      return getVector();
    }

    private ColumnVector getVector() {
      vector = vector == null ? new ColumnVector() : vector;
      return vector;
    }

    private final class ColumnVector extends RangeVector {
      @Override
      protected void locateCells(RowSelection rows, TextVector raw) {
        separators.locateFields(column, run, rows.rows, rows.count, raw.wrap(block).bounds);
      }

      @Override
      protected void decodeCells(RowSelection rows, TextVector raw) {
        for (int i = 0;
            (i = isBlockVerbatim ? findState(rows, raw, i) : raw.findIrregularCell(rows, i))
                < rows.count;
            i++) {
          raw.getCell(rows.rows[i], text);
          raw.setCell(rows.rows[i], convertText());
        }
      }

      /** Returns the index in {@code rows} of the next cell that may be a partial state. */
      private int findState(RowSelection rows, TextVector raw, int start) {
        byte[] array = block;
        int i = start;
        while (i < rows.count && array[raw.bounds[2 * rows.rows[i]]] != '\\') {
          i++;
        }
        return i;
      }
    }

    private Bytes convertText() {
      return hasBackslashEscapes
          ? appendCell(text.from(), text.to(), escaped.clear())
          : Escapes.escape(text, escaped);
    }
  }

  /** A column and all later ones: as separate cells, or as one cell with the separators. */
  private final class ColumnRange implements FieldReader {
    private final int column;
    private final boolean asCells;
    private final Bytes outputSeparator;
    private final Slice text = new Slice();
    private final Buffer rewritten = new Buffer();

    ColumnRange(int column, boolean asCells) {
      this.column = column;
      this.asCells = asCells;
      this.outputSeparator =
          asCells ? Bytes.of("\t") : Escapes.escape(Bytes.of(separator), new Buffer());
    }

    @Override
    public Bytes readCells() {
      splitCurrentRow();
      text.set(block, ends[column - 1] + separatorLength, lineEnd);
      if (asCells ? verbatim : !hasBackslashEscapes) {
        return asCells ? Escapes.escapeCells(text, rewritten) : Escapes.escape(text, rewritten);
      }
      rewritten.clear();
      for (int from = text.from(), to; from <= lineEnd; from = to + separatorLength) {
        to = findSeparator(from, lineEnd);
        appendCell(from, to, from == text.from() ? rewritten : rewritten.append(outputSeparator));
      }
      return rewritten;
    }
  }
}
