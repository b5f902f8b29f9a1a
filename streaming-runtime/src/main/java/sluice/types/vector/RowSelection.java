package sluice.types.vector;

/** The ascending indexes of the rows of a batch that an operator is to process. */
public final class RowSelection {
  /**
   * The row capacity of every batch and vector. It amortizes the calls between kernels, which the
   * JIT compiles late, and a few vectors still fit in the L1 cache.
   */
  public static final int MAX_ROWS = 1024;

  /** The row indexes, of which the first {@link #count} are valid. */
  public final int[] rows = new int[MAX_ROWS];

  /** The number of selected rows. A filter removes rows in place, and then lowers it. */
  public int count;

  private long version;

  /** Selects the rows 0 to {@code rowCount - 1}. */
  public RowSelection selectAll(int rowCount) {
    int[] indexes = rows;
    for (int row = 0; row < rowCount; row++) {
      indexes[row] = row;
    }
    count = rowCount;
    version++;
    return this;
  }

  /** Selects the rows {@code source.rows[from, to)}. */
  public RowSelection copyFrom(RowSelection source, int from, int to) {
    System.arraycopy(source.rows, from, rows, 0, to - from);
    count = to - from;
    version++;
    return this;
  }

  /** Selects the rows of {@code source}. */
  public RowSelection copyFrom(RowSelection source) {
    return copyFrom(source, 0, source.count);
  }

  /** Removes the rows of {@code subset}, all of which must be selected here. */
  public void removeAll(RowSelection subset) {
    int retained = 0;
    int removed = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int isRemoved = removed < subset.count && subset.rows[removed] == row ? 1 : 0;
      rows[retained] = row;
      retained += 1 - isRemoved;
      removed += isRemoved;
    }
    count = retained;
  }

  /** Returns a number that changes whenever rows may have been added to this selection. */
  long getVersion() {
    return version;
  }
}
