package sluice.types.vector;

import static sluice.types.vector.RowSelection.MAX_ROWS;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.types.number.Decimal;
import sluice.types.number.PlainNumbers;
import sluice.types.time.FixedWidthTimes;
import sluice.types.time.Times;

/**
 * Cells in wire form, as ranges of one array: usually the input block, with no copy. At least 16
 * bytes of the array follow each cell, so that kernels can read whole words.
 *
 * <p>To fill it, call {@link #wrap} and set {@link #bounds} directly, or call {@link #setCell} for
 * each row and then {@link #finish}.
 */
public final class TextVector extends Vector {
  private static final byte BYTE_ORDER_MARK_LEAD = (byte) 0xEF;
  private static final byte[] NO_DATA = new byte[2 * Long.BYTES];

  /** A copy buffer above this size is released, so that one long record does not pin it. */
  private static final int MAX_RETAINED_BYTES = 4 << 20;

  /** The start and the end of each row's cell in {@link #getData}. */
  public final int[] bounds = new int[2 * MAX_ROWS];

  private byte[] data = NO_DATA;

  /** The cells that are not in the wrapped array. Until {@link #finish}, their start is negated. */
  private Buffer copies = new Buffer(0);

  private boolean hasCopies;
  private final Slice cell = new Slice();
  private final Decimal number = new Decimal();
  private @Nullable Times timeParser;
  private long[] numbers = {};
  private long[] times = {};
  private final CoveredRows numberRows = new CoveredRows();
  private final CoveredRows timeRows = new CoveredRows();

  /** Empties the vector. {@code array} must not change while the vector is in use. */
  public TextVector wrap(byte[] array) {
    data = array;
    copies = copies.length() > MAX_RETAINED_BYTES ? new Buffer(0) : copies.clear();
    hasCopies = false;
    numberRows.clear();
    timeRows.clear();
    return this;
  }

  /** Empties the vector, for cells that will all be copied. */
  public TextVector clear() {
    return wrap(NO_DATA);
  }

  /**
   * Empties the vector, for cells that may be parts of those of {@code source}. They are copied if
   * {@code source} has copied its own, as converting it for other rows would overwrite those.
   */
  @SuppressWarnings("ReferenceEquality")
  public TextVector deriveFrom(TextVector source) {
    return wrap(source.data == source.copies.array() ? NO_DATA : source.data);
  }

  public byte[] getData() {
    return data;
  }

  /** Sets a row's cell, and copies it unless it is in the wrapped array. */
  @SuppressWarnings("ReferenceEquality")
  public void setCell(int row, Bytes value) {
    if (value.array() == data) {
      bounds[2 * row] = value.from();
      bounds[2 * row + 1] = value.to();
    } else {
      copyToCell(row, value);
    }
  }

  private void copyToCell(int row, Bytes value) {
    beginCell(row).append(value);
    endCell(row);
  }

  /** Returns the buffer to which the caller appends a row's cell, before {@link #endCell}. */
  public Buffer beginCell(int row) {
    hasCopies = true;
    bounds[2 * row] = ~copies.length();
    return copies;
  }

  public void endCell(int row) {
    bounds[2 * row + 1] = copies.length();
  }

  /** Moves all the cells of {@code rows} into one array, if any has been copied. */
  public TextVector finish(RowSelection rows) {
    if (hasCopies) {
      for (int i = 0; i < rows.count; i++) {
        int index = 2 * rows.rows[i];
        int start = bounds[index];
        if (start < 0) {
          bounds[index] = ~start;
        } else {
          bounds[index] = copies.length();
          bounds[index + 1] = copies.append(data, start, bounds[index + 1]).length();
        }
      }
      data = copies.array();
      hasCopies = false;
    }
    return this;
  }

  /** Fills this vector with the cells of {@code columns}, joined by tabs. */
  public TextVector join(Vector[] columns, RowSelection rows) {
    TextVector[] texts = new TextVector[columns.length];
    for (int column = 0; column < columns.length; column++) {
      texts[column] = columns[column].toText(rows);
    }
    Arrays.fill(bounds, 0, rows.count == 0 ? 0 : 2 * rows.rows[rows.count - 1] + 2, 0);
    for (TextVector text : texts) {
      addLengths(text.bounds, rows.rows, rows.count);
    }
    // Each row has padding, so that copying whole words cannot overwrite the next row.
    long end = 0;
    for (int i = 0; i < rows.count; i++) {
      int index = 2 * rows.rows[i];
      int length = bounds[index + 1];
      bounds[index] = (int) end;
      bounds[index + 1] = (int) end - 1;
      end += length + texts.length + 2L * Long.BYTES;
    }
    data = clear().copies.reserve((int) Math.min(end, Integer.MAX_VALUE));
    copies.setLength((int) end);
    for (TextVector text : texts) {
      appendColumn(text.data, text.bounds, rows.rows, rows.count);
    }
    return this;
  }

  private void addLengths(int[] sourceBounds, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      int index = 2 * rows[i];
      bounds[index + 1] += sourceBounds[index + 1] - sourceBounds[index];
    }
  }

  /**
   * Extends each row's cell over the tab that follows it and a cell of {@code source}, and writes
   * another tab.
   */
  private void appendColumn(byte[] source, int[] sourceBounds, int[] rows, int count) {
    byte[] target = data;
    for (int i = 0; i < count; i++) {
      int index = 2 * rows[i];
      int end =
          Scan.copy(
              source, sourceBounds[index], sourceBounds[index + 1], target, bounds[index + 1] + 1);
      target[end] = '\t';
      bounds[index + 1] = end;
    }
  }

  /** Points {@code view} at a row's cell, and returns it. */
  public Slice getCell(int row, Slice view) {
    return view.set(data, bounds[2 * row], bounds[2 * row + 1]);
  }

  /** Copies a row's cell as {@link Scan#copy} does, and returns the end index. */
  int copyCell(int row, byte[] target, int index) {
    return Scan.copy(data, bounds[2 * row], bounds[2 * row + 1], target, index);
  }

  /** Returns the total length of the cells of {@code rows}. */
  long countBytes(RowSelection rows) {
    int[] indexes = rows.rows;
    long byteCount = 0;
    for (int i = 0, count = rows.count; i < count; i++) {
      byteCount += bounds[2 * indexes[i] + 1] - bounds[2 * indexes[i]];
    }
    return byteCount;
  }

  /**
   * Returns the index in {@code rows}, from {@code start} on, of the first cell that is not
   * {@linkplain Scan#isPlain plain} or may start with a byte order mark; or else the row count.
   */
  public int findIrregularCell(RowSelection rows, int start) {
    byte[] text = data;
    int[] indexes = rows.rows;
    int count = rows.count;
    int i = start;
    // Many columns have only short cells, for which one word is enough.
    for (; i < count; i++) {
      int from = bounds[2 * indexes[i]];
      long word = Scan.getWordUnchecked(text, from);
      if (Scan.countPlainBytes(word) < bounds[2 * indexes[i] + 1] - from
          || (byte) word == BYTE_ORDER_MARK_LEAD) {
        break;
      }
    }
    for (; i < count; i++) {
      int from = bounds[2 * indexes[i]];
      if (!Scan.isPlain(text, from, bounds[2 * indexes[i] + 1])
          || text[from] == BYTE_ORDER_MARK_LEAD) {
        break;
      }
    }
    return i;
  }

  @Override
  public TextVector toText(RowSelection rows) {
    return this;
  }

  @Override
  public long[] toNumbers(RowSelection rows) {
    if (numberRows.needsUpdate(rows)) {
      numbers = numbers.length == 0 ? new long[MAX_ROWS] : numbers;
      parseNumbers(rows.rows, rows.count);
    }
    return numbers;
  }

  private void parseNumbers(int[] rows, int count) {
    for (int i = 0;
        (i = PlainNumbers.parseColumn(data, bounds, rows, i, count, numbers, MISSING)) < count;
        i++) {
      int row = rows[i];
      numbers[row] =
          number.parsePlain(data, bounds[2 * row], bounds[2 * row + 1])
              ? number.pack(IRREGULAR)
              : IRREGULAR;
    }
  }

  @Override
  public long[] toCanonicalNumbers(RowSelection rows) {
    long[] packed = toNumbers(rows);
    // The irregular rows are changed in place, so the cached conversion is no longer the full one.
    numberRows.clear();
    for (int i = 0; i < rows.count; i++) {
      int row = rows.rows[i];
      if (packed[row] > MISSING
          && !number
              .unpack(packed[row])
              .isCanonicalText(data, bounds[2 * row], bounds[2 * row + 1])) {
        packed[row] = IRREGULAR;
      }
    }
    return packed;
  }

  @Override
  public long[] toTimes(RowSelection rows) {
    if (timeParser == null) {
      timeParser = new Times();
      times = new long[MAX_ROWS];
    }
    if (timeRows.needsUpdate(rows)) {
      for (int i = 0; i < rows.count; i++) {
        int row = rows.rows[i];
        long time = FixedWidthTimes.parse(data, bounds[2 * row], bounds[2 * row + 1]);
        times[row] =
            time != Times.INVALID
                ? time
                : parseTime(timeParser, bounds[2 * row], bounds[2 * row + 1]);
      }
    }
    return times;
  }

  private long parseTime(Times parser, int from, int to) {
    long time = parser.parseIso(cell.set(data, from, to));
    return time != Times.INVALID ? time : from == to ? MISSING : IRREGULAR;
  }
}
