package sluice.format.csv;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.Emitter;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Cells;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.format.pair.Protocol;
import sluice.format.writer.Export;
import sluice.format.writer.ExportLayout;
import sluice.format.writer.FormulaCounter;
import sluice.format.writer.RowWriter;
import sluice.types.number.Decimal;
import sluice.types.schema.Schema;
import sluice.types.schema.TypeTag;

/** Writes CSV as specified in RFC 4180, with LF line ends. */
public final class CsvWriter extends RowWriter {
  /** A signed amount or a telephone number, which has no operator, reference or function. */
  private static final Pattern SIGNED_DIGITS =
      Pattern.compile(" *[-+](?=\\D*+\\d)\\p{Zs}?\\p{Sc}?[\\d.,'\\p{Zs}]++[%\\p{Sc}]? *");

  /** The first byte of a control picture in UTF-8. */
  private static final int PICTURE_LEAD = 0xE2;

  private final Buffer line = new Buffer();
  private final Buffer decoded = new Buffer();
  private final Slice cell = new Slice();
  private final Decimal number = new Decimal();
  private final @Nullable FormulaCounter formulaCounter;
  private final Runnable onFinish;

  private final CsvContext context;

  /** Null once the header has been written. */
  private @Nullable ObjectFlattener flattener;

  /** In the format {@code csv}, a cell that would run as a formula gets a ' prefix. */
  public CsvWriter(
      Export export, Supplier<Schema> columns, CsvContext context, Runnable onFinish, Emitter out) {
    super(export, columns, out);
    this.context = context;
    this.formulaCounter = export.format() == Protocol.CSV ? context.formulas : null;
    this.onFinish = onFinish;
  }

  @Override
  protected void startOutput(Schema schema, ExportLayout first) {
    if (ObjectFlattener.isNeeded(schema, first)) {
      flattener = new ObjectFlattener(first, context);
    } else {
      super.startOutput(schema, first);
    }
  }

  @Override
  public boolean trySuspend() {
    getLayout();
    if (flattener != null) {
      flattener.suspend();
    }
    return flattener != null;
  }

  @Override
  public void finish() {
    super.finish();
    if (flattener != null) {
      flattener.writeFlattened(this::writeHeader, this::writeCells);
      flattener = null;
    }
    onFinish.run();
  }

  @Override
  public void writeRow(Bytes cells, ExportLayout columns) {
    ObjectFlattener pending = flattener;
    if (pending == null) {
      writeCells(cells);
    } else if (!pending.addRow(
        cells, index -> getTypeTag(index, pending.getCell(), columns) == TypeTag.LITERAL)) {
      flattener = null;
      pending.writeUnchanged(this::writeHeader, this::writeCells);
    }
  }

  private void writeHeader(List<String> names) {
    writeCells(formatHeader(names));
  }

  private void writeCells(Bytes cells) {
    line.clear();
    // Readers skip a blank row, unless it has a quoted cell.
    boolean blank = cells.isBlank();
    int from = blank ? cells.from() : appendPlainCells(cells, cells.from());
    while (from <= cells.to()) {
      Bytes text =
          Escapes.unescape(cell.set(cells.array(), from, Cells.findEnd(cells, from)), decoded);
      appendCell(text, needsQuotes(text) || (blank && from == cells.from()));
      from = cell.to() + 1;
      if (from <= cells.to()) {
        line.append(',');
        from = appendPlainCells(cells, from);
      }
    }
    out.emitLine(line);
  }

  /**
   * Appends the cells from {@code start} on that need no quotes, prefix or decoding, with commas
   * for their tabs. Returns the start of the first other cell, or an index past the last cell.
   */
  private int appendPlainCells(Bytes cells, int start) {
    byte[] source = cells.array();
    byte[] target = line.reserve(cells.to() - start);
    int shift = line.length() - start;
    long afterTab = 0x80;
    int index = start;
    for (int plainCount = Long.BYTES;
        plainCount == Long.BYTES && index < cells.to();
        index += plainCount) {
      long word = Scan.getWord(source, index);
      long tabs = Scan.markAll(word, '\t');
      Scan.putWord(target, index + shift, word ^ ((tabs >>> 7) * ('\t' ^ ',')));
      plainCount = Scan.findFirstMark(markSpecialBytes(word, tabs << Byte.SIZE | afterTab));
      afterTab = tabs >>> (Long.SIZE - Byte.SIZE);
    }
    if (index >= cells.to()) {
      line.setLength(cells.to() + shift);
      return cells.to() + 1;
    }
    while (index > start && source[index - 1] != '\t') {
      index--;
    }
    line.setLength(index + shift);
    return index;
  }

  /** Marks each byte that may make {@link #writeCells} change its cell, and a few others. */
  private static long markSpecialBytes(long word, long cellStarts) {
    long anywhere =
        Scan.testRange(word, '\n', '\r')
            | Scan.testRange(word, '"', ',')
            | Scan.testRange(word, ';', '@');
    return Scan.maskAscii(word, anywhere | (cellStarts & Scan.testRange(word, ' ', '-')))
        | Scan.markFirst(word, PICTURE_LEAD);
  }

  private void appendCell(Bytes text, boolean quoted) {
    byte[] array = text.array();
    if (quoted) {
      line.append('"');
    }
    if (formulaCounter != null && isFormula(text)) {
      line.append('\'');
      formulaCounter.addCell(text);
    }
    int from = text.from();
    for (int index; quoted && (index = Scan.indexOf(array, from, text.to(), '"')) < text.to(); ) {
      line.append(array, from, index + 1).append('"');
      from = index + 1;
    }
    line.append(array, from, text.to());
    if (quoted) {
      line.append('"');
    }
  }

  /** Spreadsheets may also split at a semicolon or a tab, which would let a formula start there. */
  private static boolean needsQuotes(Bytes text) {
    for (int index = text.from(); index < text.to(); index += Long.BYTES) {
      long word = Scan.getWord(text.array(), index);
      long marks =
          Scan.markAll(word, ',')
              | Scan.markAll(word, '"')
              | Scan.markAll(word, ';')
              | Scan.markRange(word, '\t', '\r');
      if (marks != 0) {
        return index + Scan.findFirstMark(marks) < text.to();
      }
    }
    return false;
  }

  /** Tests the first character as OWASP recommends against CSV injection. A lone sign is text. */
  private boolean isFormula(Bytes text) {
    int index = Scan.skipSpaces(text.array(), text.from(), text.to());
    int first = index + 1 < text.to() ? text.array()[index] : 0;
    return first == '='
        || first == '@'
        || first == '\t'
        || first == '\r'
        || ((first == '-' || first == '+')
            && !number.tryParse(text)
            && !SIGNED_DIGITS.matcher(text.toString()).matches());
  }
}
