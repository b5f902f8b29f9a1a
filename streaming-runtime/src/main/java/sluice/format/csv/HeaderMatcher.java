package sluice.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import sluice.bytes.Scan;
import sluice.bytes.Utf8;

/**
 * Tests whether a row could be another header. It could if it has two or more of the header's
 * names, which are half of its non-empty cells or all the selected names, and no cell starts with a
 * digit. Matching ignores letter case, white space and quotes.
 */
final class HeaderMatcher {
  /** Clears the ASCII case bit in each of two bytes. */
  private static final int CASE_MASK = 0xDFDF;

  /** A bit for each two-byte prefix of a name, which rules out most cells without hashing them. */
  private final long[] prefixBits = new long[CASE_MASK / Long.SIZE + 1];

  /** The hashes of the names, in ascending order. */
  private final long[] hashes;

  private final Set<Integer> selectedIndexes = new TreeSet<>();
  private final int minNameCount;

  /** False if a column name itself starts with a digit, as a year does. */
  private final boolean digitImpliesData;

  HeaderMatcher(List<String> names, List<String> selectedNames) {
    Set<Long> all = new TreeSet<>();
    boolean anyDigit = false;
    for (String name : names) {
      long hash = computeHash(name);
      if (hash != 0) {
        int start = 0;
        while (isIgnored(name.charAt(start))) {
          start++;
        }
        all.add(hash);
        anyDigit |= isDigit(name.charAt(start));
        addPrefixes(name.substring(start).toLowerCase(Locale.ROOT));
        addPrefixes(name.substring(start).toUpperCase(Locale.ROOT));
      }
    }
    // The two-byte prefixes of non-ASCII white space and of a byte order mark.
    for (int start : new int[] {0xA0C2, 0x80E2, 0x80E3, 0xBBEF}) {
      setPrefixBit(start);
    }
    this.hashes = new long[all.size()];
    int count = 0;
    for (long hash : all) {
      hashes[count++] = hash;
    }
    for (String name : selectedNames) {
      selectedIndexes.add(Arrays.binarySearch(hashes, computeHash(name)));
    }
    this.minNameCount = Math.max(1, Math.min(2, hashes.length));
    this.digitImpliesData = !anyDigit;
  }

  private void addPrefixes(String name) {
    byte[] text = name.getBytes(UTF_8);
    boolean anySecond = text.length == 1 || text[1] == ' ';
    for (int second = 0; second <= 0xFF; second++) {
      if (anySecond || second == (text[1] & 0xFF)) {
        setPrefixBit(second << Byte.SIZE | (text[0] & 0xFF));
      }
    }
  }

  private void setPrefixBit(int twoBytes) {
    int start = twoBytes & CASE_MASK;
    prefixBits[start / Long.SIZE] |= 1L << start;
  }

  boolean matches(RowCursor row) {
    BitSet found = new BitSet();
    int nonEmptyCount = 0;
    int nameCells = 0;
    for (int cell = 0; cell < row.getWidth(); cell++) {
      int from = findTextStart(row.getArray(), row.getCellStart(cell), row.getCellEnd(cell));
      if (digitImpliesData && from < row.getCellEnd(cell) && isDigit(row.getArray()[from])) {
        return false;
      }
      int name = findName(row.getArray(), from, row.getCellEnd(cell));
      if (name >= 0) {
        found.set(name);
        nameCells++;
      }
      nonEmptyCount += computeHash(row.getArray(), from, row.getCellEnd(cell)) == 0 ? 0 : 1;
    }
    int names = found.cardinality();
    if (names < 2) {
      return names == minNameCount && nameCells == nonEmptyCount;
    }
    return 2 * nameCells >= nonEmptyCount
        || (selectedIndexes.size() >= 2
            && selectedIndexes.stream().allMatch(name -> name >= 0 && found.get(name)));
  }

  /**
   * Returns the first row at or after {@code from} that needs validation: it could be a header or
   * blank, its width differs from the previous row's, or it is the last. The row before {@code
   * from} must be a record, and then so are the rows skipped.
   */
  int findIrregularRow(RowIndex index, int from) {
    byte[] text = index.text;
    int[] rowEnds = index.rowEnds;
    int[] cellEnds = index.cellEnds;
    int rowBase = rowEnds[from];
    int width = rowBase - rowEnds[from - 1];
    // The cell that started with a digit in the previous row, and probably does in this row.
    int digitCell = 0;
    int row = from;
    for (int last = index.rowCount - 1;
        row < last && rowEnds[row + 1] == rowBase + width;
        row++, rowBase += width) {
      int start = cellEnds[rowBase + digitCell] + 1;
      if (!digitImpliesData || !isDigit(text[start + CellReader.countLeadingQuote(text[start])])) {
        digitCell = findDigitCell(text, cellEnds, rowBase, width);
        if (digitCell < 0) {
          break;
        }
      }
    }
    return row;
  }

  /**
   * Returns the index of a cell that starts with a digit; else 0 if the row is certainly data, or
   * -1 if it may not be.
   */
  private int findDigitCell(byte[] text, int[] cellEnds, int rowBase, int width) {
    int candidateCount = 0;
    boolean hasText = false;
    // Iterates backwards, because in a CRLF file the first cell starts with the remaining LF.
    for (int cell = width - 1; cell >= 0; cell--) {
      int to = cellEnds[rowBase + cell + 1];
      int from = findTextStart(text, cellEnds[rowBase + cell] + 1, to);
      if (digitImpliesData && isDigit(text[from])) {
        return cell;
      }
      candidateCount += mayStartName(text, from);
      hasText |= from < to && text[from] != (byte) 0xEF;
      // The row may be a line such as sep=; which may follow a byte order mark.
      if (cell == 0 && (text[from] == (byte) 0xEF || text[from + 3] == '=')) {
        return -1;
      }
    }
    return hasText
            && (candidateCount < minNameCount
                || countNames(text, cellEnds, rowBase, width) < minNameCount)
        ? 0
        : -1;
  }

  private int countNames(byte[] text, int[] cellEnds, int rowBase, int width) {
    int names = 0;
    for (int cell = rowBase; cell < rowBase + width; cell++) {
      int from = findTextStart(text, cellEnds[cell] + 1, cellEnds[cell + 1]);
      names += findName(text, from, cellEnds[cell + 1]) >= 0 ? 1 : 0;
    }
    return names;
  }

  /** Returns the index in {@link #hashes} of the name in a cell, or a negative number. */
  private int findName(byte[] text, int from, int to) {
    return mayStartName(text, from) == 0
        ? -1
        : Arrays.binarySearch(hashes, computeHash(text, from, to));
  }

  /** Returns 1 if a name may start at {@code from}, and else 0. */
  private int mayStartName(byte[] text, int from) {
    int start = (int) Scan.getWordUnchecked(text, from) & CASE_MASK;
    return (int) (prefixBits[start / Long.SIZE] >>> start) & 1;
  }

  /** Skips the quotes and the ASCII white space at the start of a cell. */
  private static int findTextStart(byte[] text, int from, int to) {
    int offset = from + CellReader.countLeadingQuote(text[from]);
    while ((text[offset] & 0xFF) <= '"' && offset < to && isIgnored(text[offset])) {
      offset++;
    }
    return offset;
  }

  private static long computeHash(String name) {
    byte[] text = name.getBytes(UTF_8);
    return computeHash(text, 0, text.length);
  }

  /** Returns a case-insensitive hash that ignores quotes and white space; 0 if nothing remains. */
  private static long computeHash(byte[] text, int from, int to) {
    long hash = 0;
    for (int offset = from, codePoint; offset < to; offset += Utf8.getEncodedLength(codePoint)) {
      codePoint = Utf8.codePointAt(text, offset, to);
      if (!isIgnored(codePoint)) {
        hash =
            (hash + Character.toLowerCase(codePoint < 0 ? 0xFFFD : codePoint))
                * 0x9E3779B97F4A7C15L;
        hash ^= hash >>> Integer.SIZE;
      }
    }
    return hash;
  }

  private static boolean isIgnored(int codePoint) {
    return codePoint == '"' || codePoint == 0xFEFF || ColumnNames.isSpace(codePoint);
  }

  private static boolean isDigit(int value) {
    return value >= '0' && value <= '9';
  }
}
