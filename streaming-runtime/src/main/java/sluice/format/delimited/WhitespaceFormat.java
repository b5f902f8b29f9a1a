package sluice.format.delimited;

import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Slice;
import sluice.format.ColumnNumber;
import sluice.format.FieldReader;
import sluice.format.LineFormat;
import sluice.format.RawField;

/**
 * Lines whose columns are separated by runs of spaces and tabs, as in awk. A selector is a {@link
 * ColumnNumber}.
 */
public final class WhitespaceFormat implements LineFormat {
  private final Slice line = new Slice();

  /** The start offset of each column, up to the last selected one. */
  private int[] starts = new int[1];

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    ColumnNumber parsed = ColumnNumber.parseOrThrow(selector);
    if (parsed.number() == 0) {
      return new RawField(line);
    }
    int column = parsed.number() - 1;
    starts = new int[Math.max(starts.length, column + 1)];
    Slice text = new Slice();
    Buffer out = new Buffer();
    if (!parsed.isOpenRange()) {
      return () ->
          Escapes.escape(
              text.set(line.array(), starts[column], findColumnEnd(starts[column])), out);
    }
    return singleCell
        ? () -> Escapes.escape(text.set(line.array(), starts[column], line.to()), out)
        : () -> readCellsFrom(starts[column], out);
  }

  private Bytes readCellsFrom(int start, Buffer out) {
    out.clear();
    for (int from = start, to; from < line.to(); from = findColumnStart(to)) {
      to = findColumnEnd(from);
      Escapes.appendEscaped(line.array(), from, to, from == start ? out : out.append('\t'));
    }
    return out;
  }

  @Override
  public boolean parseLine(Bytes next) {
    line.set(next.array(), next.from(), next.to());
    for (int column = 0, index = line.from();
        column < starts.length;
        column++, index = findColumnEnd(index)) {
      index = findColumnStart(index);
      if (index == line.to()) {
        if (column == 0) {
          return false;
        }
        throw ColumnNumber.newTooFewColumnsException(
            starts.length, column, line, "Check the column numbers, which start at 1.");
      }
      starts[column] = index;
    }
    return true;
  }

  private int findColumnStart(int from) {
    int index = from;
    while (index < line.to() && isBlank(line.array()[index])) {
      index++;
    }
    return index;
  }

  private int findColumnEnd(int from) {
    int index = from;
    while (index < line.to() && !isBlank(line.array()[index])) {
      index++;
    }
    return index;
  }

  private static boolean isBlank(int c) {
    return c == ' ' || c == '\t';
  }
}
