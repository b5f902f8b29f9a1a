package sluice.format.csv;

import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;

/** Reads the content of a cell: without its quotes, and with LF for each line end. */
final class CellReader {
  private static final String ESCAPE_LETTERS = "\"'\\\n\ttnr0";
  private static final String ESCAPE_VALUES = "\"'\\\n\t\t\n\r\0";

  private final Slice content = new Slice();
  private final Buffer decoded = new Buffer();
  private final Buffer escaped = new Buffer();

  /** Returns a cell in wire form, valid until the next call; trimmed if {@code padded}. */
  Bytes readEscaped(RowCursor row, int cell, boolean padded) {
    byte[] text = row.getArray();
    int from = cell == 0 ? row.getStart() : row.getCellEnd(cell - 1) + 1;
    int to = row.getCellEnd(cell);
    if (!padded && ((from < to && row.isPlainColumn(cell)) || isPlain(text, from, to))) {
      int quote = countLeadingQuote(text[from]);
      return content.set(text, from + quote, to - quote);
    }
    return Escapes.escape(readText(row, cell, padded), escaped);
  }

  /** Returns 1 if the low byte of {@code word} is a quote, else 0, without branching. */
  static int countLeadingQuote(long word) {
    return ((((int) word ^ '"') & 0xFF) - 1) >>> (Integer.SIZE - 1);
  }

  /** Returns whether a cell's wire form equals its raw text without the enclosing quotes. */
  static boolean isPlain(byte[] text, int from, int to) {
    int first = text[from];
    int quote = countLeadingQuote(first);
    return from < to && first != ' ' && Scan.isPlain(text, from + quote, to - quote);
  }

  /** Returns the text of a cell, valid until the next call. */
  Bytes readText(RowCursor row, int cell, boolean padded) {
    byte[] text = row.getArray();
    int to = row.getCellEnd(cell);
    int opening = Scan.skipSpaces(text, row.getCellStart(cell), to);
    if (row.index.hasBackslashEscapes && Scan.indexOf(text, opening, to, '\\') < to) {
      return decodeBackslashes(
          row,
          padded || text[opening] == '"' ? opening : row.getCellStart(cell),
          padded || text[opening] == '"' ? Scan.trimSpaces(text, opening, to) : to);
    }
    if (opening == to || text[opening] != '"') {
      return padded
          ? content.set(text, opening, Scan.trimSpaces(text, opening, to))
          : content.set(text, row.getCellStart(cell), to);
    }
    int closing = Scan.trimSpaces(text, opening, to) - 1;
    decoded.clear();
    for (int from = opening + 1, quote; from < closing; from = quote + 2) {
      quote = Scan.indexOf(text, from, closing, '"');
      appendWithLf(text, from, Math.min(quote + 1, closing), decoded);
    }
    return decoded;
  }

  /** Decodes a cell with MySQL's escapes. A backslash that starts no escape is literal. */
  private Bytes decodeBackslashes(RowCursor row, int from, int to) {
    int quote = countLeadingQuote(row.getArray()[from]);
    byte[] text = appendWithLf(row.getArray(), from + quote, to - quote, decoded.clear()).array();
    int end = decoded.length();
    if (quote == 0 && end == 2 && text[0] == '\\' && text[1] == 'N') {
      return decoded.clear();
    }
    int length = 0;
    for (int index = 0; index < end; index++) {
      int c = text[index];
      int next = index + 1 < end ? text[index + 1] : -1;
      int escape = ESCAPE_LETTERS.indexOf(next);
      if (c == '\\' && (escape >= 0 || next == row.index.separator)) {
        c = escape >= 0 ? ESCAPE_VALUES.charAt(escape) : next;
        index++;
      } else if (c == '"' && quote == 1) {
        index++;
      } else if (c == '\\' && index + 1 == end) {
        throw BadRecordException.newFatal(
            "a backslash escapes a line break outside quotes, which is not read",
            "If backslashes have no meaning in this file, leave --escaped out.");
      }
      text[length++] = (byte) c;
    }
    decoded.setLength(length);
    return decoded;
  }

  /** Appends text with LF for each CRLF or CR. */
  static Buffer appendWithLf(byte[] text, int from, int to, Buffer out) {
    int start = from;
    for (int cr; (cr = Scan.indexOf(text, start, to, '\r')) < to; ) {
      out.append(text, start, cr).append('\n');
      start = cr + 1 < to && text[cr + 1] == '\n' ? cr + 2 : cr + 1;
    }
    return out.append(text, start, to);
  }
}
