package sluice.format.csv;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.format.ColumnNumber;
import sluice.format.FieldReader;
import sluice.format.LineFormat;
import sluice.format.MultilineFormat;
import sluice.format.PartFiles;
import sluice.io.block.BlockSequencer.Handoff;
import sluice.plan.context.TaskContext;
import sluice.types.Limits;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;

/**
 * CSV with a header. A selector is a column name or a {@link ColumnNumber}.
 *
 * <p>A thread indexes its block speculatively, assuming that it starts outside quotes, and so knows
 * the block's final state before it reads a row. Later blocks wait for a block only if it may
 * change the header.
 */
public final class CsvFormat implements LineFormat, MultilineFormat {
  /**
   * The parser's state at the end of a block, which the next block starts from.
   *
   * @param header null while {@code search} is in progress
   * @param partialRecord the start of a record with an unclosed quote, with LF line ends
   */
  private record BlockEndState(
      @Nullable Header header, @Nullable HeaderSearch search, @Nullable Buffer partialRecord) {}

  /** The bytes indexed first when a concatenated file starts in a block; it then doubles. */
  private static final int INITIAL_WINDOW_BYTES = 256;

  /** The text of a batch, so that it stays in the L1 cache while each column is read. */
  private static final int BATCH_BYTES = 32 << 10;

  private static final int MIN_BATCH_ROWS = 256;

  /** The flag of a position that is an index in the block, and not a line number. */
  private static final long BYTE_INDEX = 1L << Integer.SIZE;

  private final int specifiedSeparator;
  private final HeaderRule rule;

  private final RowCursor blockRow;
  private final RowFields fields;

  /** The current record, if it began in an earlier block. */
  private final RowCursor joinedRow;

  private final Buffer recordText = new Buffer();
  private final LineNumbers lineNumbers = new LineNumbers();

  /** The block's lines after the latest header; or, until a header is found, its unread lines. */
  private final Slice lines = new Slice();

  /** The prefix of {@link #lines} that the index covers. */
  private final Slice window = new Slice();

  private @Nullable Header header;
  private @Nullable HeaderSearch search;
  private @Nullable Buffer partialRecord;

  /** Whether the final state is known, and handed off, only after the block has been read. */
  private boolean defersHandoff;

  private boolean isRecordTooLong;
  private int lineCount;

  private int nextRow;

  /** The rows before this index are known to be regular records, and need no validation. */
  private int regularRowLimit;

  /** The line number of the current error, if that is not the first line of a row. */
  private @Nullable Integer errorLine;

  private long skippedHeaderCount;
  private boolean isPartFile;

  /**
   * Creates the format.
   *
   * @param separator the separator, or 0 to detect it
   * @param hasBackslashEscapes whether a backslash escapes the next character
   */
  public CsvFormat(int separator, HeaderRule rule, boolean hasBackslashEscapes) {
    this.blockRow = new RowCursor(hasBackslashEscapes);
    this.joinedRow = new RowCursor(hasBackslashEscapes);
    this.fields = new RowFields(blockRow);
    this.specifiedSeparator = separator;
    this.rule = rule;
  }

  public static boolean isValidSeparator(char c) {
    return c > 0 && c < 128 && "\" \r\n".indexOf(c) < 0 && !Character.isLetterOrDigit(c);
  }

  /** Returns whether a first row with these {@code cells} is read as a header without an option. */
  public static boolean isPlainHeader(List<String> cells) {
    ColumnNames names = new ColumnNames(cells);
    return names.findNumericCell() == null && !names.looksLikeTitle();
  }

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    if (ColumnNumber.parse(selector) == null && (!rule.hasHeader() || selector.isEmpty())) {
      throw new IllegalArgumentException(ColumnNumber.SYNTAX);
    }
    return fields.selectField(selector, singleCell);
  }

  @Override
  public boolean needsWholeFile(Bytes firstLine) {
    return true;
  }

  @Override
  public List<String> getHeader() {
    return header == null || header.names == null ? List.of() : header.names.getNames();
  }

  @Override
  public BooleanSupplier createFieldProbe(String name) {
    return fields.createColumnProbe(name);
  }

  @Override
  public void setUp(TaskContext context) {
    isPartFile = PartFiles.isPart(context.currentFile());
  }

  @Override
  public void startBlock(Bytes next, Handoff handoff) {
    lines.set(next.array(), next.from(), next.to());
    lineNumbers.startBlock(next);
    Header predictedHeader =
        handoff.peekState() instanceof BlockEndState earlier ? earlier.header : null;
    if (predictedHeader != null) {
      indexLines(predictedHeader, lines.length(), false);
    }
    BlockEndState previous =
        handoff.takeState() instanceof BlockEndState before
            ? before
            : new BlockEndState(null, newSearch(), null);
    search = previous.search;
    partialRecord = previous.partialRecord;
    setHeader(previous.header);
    if (header != null && (header != predictedHeader || partialRecord != null)) {
      indexLines(header, lines.length(), partialRecord != null);
    }
    isRecordTooLong = partialRecord != null && partialRecord.length() > Limits.MAX_RECORD_BYTES;
    defersHandoff =
        header == null
            || header.trailingCellCount == Header.UNKNOWN
            || rule.later() == HeaderRule.LaterRows.HEADER
            || isRecordTooLong;
    if (!defersHandoff) {
      passState(handoff);
    }
    boolean lacksFinalLineEnd = !next.isEmpty() && !Scan.isLineEnd(next.array()[next.to() - 1]);
    lineCount =
        (lacksFinalLineEnd ? 1 : 0)
            + (header != null
                ? blockRow.index.countLineEnds()
                : Scan.countLineEnds(next.array(), next.from(), next.to()));
    nextRow = 0;
    regularRowLimit = 0;
  }

  /** Indexes the first {@code length} bytes of {@link #lines}. */
  private void indexLines(Header currentHeader, int length, boolean startsInQuotes) {
    window.set(lines.array(), lines.from(), lines.from() + Math.min(length, lines.length()));
    blockRow.index.build(window, currentHeader.separator, startsInQuotes);
  }

  @Override
  public void endBlock(Handoff handoff) {
    if (defersHandoff) {
      passState(handoff);
    }
  }

  private void passState(Handoff handoff) {
    Buffer nextPartialRecord = null;

    if (header != null && blockRow.index.endsInQuotes()) {
      blockRow.moveTo(blockRow.index.rowCount - 1);
      boolean continued = partialRecord != null && blockRow.index.rowCount == 1;
      nextPartialRecord = continued ? requireNonNull(partialRecord) : new Buffer();
      CellReader.appendWithLf(
          lines.array(),
          continued ? lines.from() : blockRow.getCellStart(0),
          lines.to(),
          nextPartialRecord);
    }
    handoff.passState(new BlockEndState(header, search, nextPartialRecord));
  }

  @Override
  public void endSplit(Object state) {
    BlockEndState last = (BlockEndState) state;
    if (last.search != null && last.search.lacksHeader()) {
      errorLine = -last.search.countLinesSinceClosest();
      throw last.search.newHeaderNotFoundException();
    }
    if (last.partialRecord != null) {
      throw newUnclosedQuoteException(
          last.partialRecord, requireNonNull(last.header), "is never closed");
    }
  }

  private HeaderSearch newSearch() {
    return new HeaderSearch(
        fields.selection, specifiedSeparator, rule, blockRow.index.hasBackslashEscapes);
  }

  private void setHeader(@Nullable Header found) {
    header = found;
    if (found != null) {
      fields.applyHeader(found);
      search = null;
    }
  }

  @Override
  public boolean parseLine(Bytes blockLines) {
    return next();
  }

  @Override
  public boolean next() {

    if (nextRow < regularRowLimit) {
      nextRow++;
      blockRow.moveToNextOfSameWidth();
      return true;
    }
    return nextValidatedRecord();
  }

  /** A batch is one validated record and the regular rows after it, which have the same width. */
  @Override
  public boolean nextRows(RecordBatch batch) {
    if (nextRow < regularRowLimit) {
      blockRow.moveTo(nextRow++);
    } else if (!nextValidatedRecord()) {
      return false;
    }
    long cachedRowCount = (long) BATCH_BYTES * blockRow.index.rowCount / (window.length() + 1);
    int batchRows = (int) Math.min(Math.max(cachedRowCount, MIN_BATCH_ROWS), RowSelection.MAX_ROWS);
    int regularRowCount = Math.max(0, Math.min(regularRowLimit - nextRow, batchRows - 1));
    fields.row.startBatch();
    nextRow += regularRowCount;
    batch.reset(1 + regularRowCount);
    return true;
  }

  @Override
  public void moveToRow(int row) {
    fields.row.moveInBatch(row);
  }

  /** Returns a byte index where possible, to defer slow line counting until a row is rejected. */
  @Override
  public long getPosition() {
    return errorLine == null && fields.row == blockRow
        ? BYTE_INDEX + blockRow.getCellStart(0)
        : getRecordLine();
  }

  @Override
  public int getLine(long position) {
    return position >= BYTE_INDEX ? lineNumbers.getLineNumber((int) position) : (int) position;
  }

  private boolean nextValidatedRecord() {
    errorLine = null;
    if (isRecordTooLong) {
      isRecordTooLong = false;
      nextRow = blockRow.index.rowCount;
      throw newUnclosedQuoteException(
          requireNonNull(partialRecord),
          requireNonNull(header),
          "is not closed within " + Limits.MAX_RECORD_SIZE_TEXT);
    }
    while (header != null || findHeader()) {
      RowIndex index = blockRow.index;
      if (window.to() < lines.to() && nextRow >= index.rowCount - 1) {
        indexLines(requireNonNull(header), 2 * window.length(), false);
        continue;
      }
      if (nextRow >= index.rowCount - (index.endsInQuotes() ? 1 : 0)) {
        return false;
      }
      blockRow.moveTo(nextRow++);
      fields.row =
          partialRecord != null && nextRow == 1 ? joinPartialRecord(partialRecord) : blockRow;
      regularRowLimit = 0;
      if (isRecord(fields.row, requireNonNull(header))) {
        if (index.strayTextCount == 0 && fields.row == blockRow && nextRow < index.rowCount) {
          regularRowLimit = findIrregularRow(requireNonNull(header));
        }
        return true;
      }
    }
    return false;
  }

  private int findIrregularRow(Header currentHeader) {
    int irregularRow = currentHeader.matcher.findIrregularRow(blockRow.index, nextRow);
    return currentHeader.trailingCellCount > 0
        ? blockRow.index.findRowWithExtraText(nextRow, irregularRow, currentHeader.maxWidth)
        : irregularRow;
  }

  /** Reads lines until one completes the header; returns false if the block has none. */
  private boolean findHeader() {
    HeaderSearch activeSearch = requireNonNull(search);
    byte[] text = lines.array();
    while (!lines.isEmpty()) {
      int start = lines.from();
      int end = Scan.findLineEnd(text, start, lines.to());
      lines.set(
          text,
          Math.min(text[end] == '\r' && text[end + 1] == '\n' ? end + 2 : end + 1, lines.to()),
          lines.to());
      errorLine = lineNumbers.getLineNumber(start);
      Header found = activeSearch.offerLine(new Slice().set(text, start, end));
      if (found != null) {
        errorLine = null;
        setHeader(found);
        partialRecord = null;
        nextRow = 0;
        lines.set(text, activeSearch.isLastLineData() ? start : lines.from(), lines.to());
        // Indexing the rest of the block for each of many small files would take quadratic time.
        indexLines(
            found,
            rule.later() == HeaderRule.LaterRows.HEADER ? INITIAL_WINDOW_BYTES : lines.length(),
            false);
        return true;
      }
      if (activeSearch.isPastTitleLimit()) {
        errorLine -= activeSearch.countLinesSinceClosest();
        lines.set(text, lines.to(), lines.to());
        throw activeSearch.newHeaderNotFoundException();
      }
    }
    return false;
  }

  private RowCursor joinPartialRecord(Buffer start) {
    CellReader.appendWithLf(lines.array(), lines.from(), blockRow.getEnd(), start);
    return joinedRow.parseFirstRow(start, blockRow.index.separator);
  }

  private boolean isRecord(RowCursor row, Header currentHeader) {
    boolean mayRecur = rule.later() != HeaderRule.LaterRows.DATA;
    if (mayRecur && skipsSeparatorLine(row, currentHeader)) {
      return false;
    }
    int malformedCell = row.findMalformedCell();
    if (malformedCell >= 0) {
      throw newMalformedCellException(row, malformedCell);
    }
    if (row.isBlank() && !(isPartFile && row.getWidth() > 1)) {
      return false;
    }
    if (mayRecur && currentHeader.matcher.matches(row)) {
      handleRepeatedHeader(row, currentHeader);
      return false;
    }
    if (rule.hasHeader() && row.getWidth() == 1 && currentHeader.maxWidth > 1) {
      RowErrors.rejectOtherSeparator(row);
    }
    Header resolvedHeader =
        currentHeader.trailingCellCount == Header.UNKNOWN
            ? currentHeader.withFirstRecord(row, fields.selection)
            : currentHeader;
    if (resolvedHeader != currentHeader) {
      setHeader(resolvedHeader);
    }
    if (!resolvedHeader.acceptsWidth(row)) {
      throw RowErrors.newWidthException(row, resolvedHeader);
    }
    return true;
  }

  /** Handles a {@code sep=;} line after the header, and returns whether to skip the row. */
  private boolean skipsSeparatorLine(RowCursor row, Header currentHeader) {
    int separator = row == blockRow ? HeaderSearch.parseSeparatorDirective(row) : 0;
    if (separator == 0) {
      return false;
    }
    if (rule.later() == HeaderRule.LaterRows.HEADER) {
      skippedHeaderCount++;
      header = null;
      search = newSearch();
      lines.set(lines.array(), row.getCellStart(0), lines.to());
      return true;
    }
    if (currentHeader.maxWidth > 1
        && !(currentHeader.hasSeparatorDirective && separator == currentHeader.separator)) {
      throw RowErrors.newAmbiguousHeaderException(row);
    }
    return currentHeader.maxWidth > 1;
  }

  private void handleRepeatedHeader(RowCursor row, Header currentHeader) {
    ColumnNames names = new ColumnNames(row);
    boolean repeats = names.equalsExactly(requireNonNull(currentHeader.names));
    if (rule.later() == HeaderRule.LaterRows.UNSPECIFIED
        && (!repeats || currentHeader.maxWidth == 1)) {
      throw RowErrors.newAmbiguousHeaderException(row);
    }
    if (!names.findMissingNames(fields.selection.getNames()).isEmpty()) {
      throw HeaderSearch.newMissingColumnException(names, fields.selection.getNames());
    }
    skippedHeaderCount++;
    if (!repeats) {
      setHeader(
          new Header(
              currentHeader.separator,
              currentHeader.hasSeparatorDirective,
              names,
              fields.selection));
    }
  }

  @Override
  public Bytes getRecordText(Bytes blockLines) {
    return errorLine != null ? recordText.clear() : fields.row.copyRawText(recordText);
  }

  @Override
  public int getLineCount() {
    return lineCount;
  }

  @Override
  public int getRecordLine() {
    return errorLine != null ? errorLine : findLineNumber(fields.row, fields.row.getCellStart(0));
  }

  private int findLineNumber(RowCursor row, int index) {
    return row == blockRow
        ? lineNumbers.getLineNumber(index)
        : lineNumbers.getLineNumber(blockRow.getEnd())
            - Scan.countLineEnds(row.getArray(), index, row.getEnd());
  }

  @Override
  public void finish(TaskContext context) {
    context.counter("Repeated headers skipped").add(skippedHeaderCount);
  }

  private BadRecordException newUnclosedQuoteException(
      Buffer start, Header currentHeader, String problem) {
    int malformedCell = joinedRow.parseFirstRow(start, currentHeader.separator).findMalformedCell();
    int from =
        joinedRow.getCellStart(malformedCell >= 0 ? malformedCell : joinedRow.getWidth() - 1);
    errorLine = -Scan.countLineEnds(start.array(), from, start.length() - 1);
    return RowErrors.newUnclosedQuoteException(joinedRow, from, problem);
  }

  private BadRecordException newMalformedCellException(RowCursor row, int cell) {
    if (Scan.findLineEnd(row.getArray(), row.getCellStart(0), row.getEnd()) == row.getEnd()) {
      return RowErrors.newTextAfterQuoteException(row, cell);
    }
    errorLine = findLineNumber(row, row.getCellStart(cell));
    return RowErrors.newUnclosedQuoteException(
        row, row.getCellStart(cell), "is not closed at the end of a cell");
  }
}
