package sluice.format;

import org.jspecify.annotations.Nullable;
import sluice.bytes.Bytes;
import sluice.io.BadRecordPolicy;
import sluice.io.Split;

/** A format whose records are lines of text, or are parsed from lines. */
public interface LineFormat extends RecordFormat, LineParser {
  /**
   * Returns the test for the first line of a record of several lines, or null if each line is one.
   */
  default @Nullable RecordStart getRecordStart() {
    return null;
  }

  @Override
  default RecordSource open(Split split, int batchBytes, BadRecordPolicy policy) {
    RecordStart start = getRecordStart();
    return start == null
        ? new LineRecordSource(this, split, batchBytes, policy)
        : new JoinedLineSource(this, start, split, batchBytes, policy);
  }

  @Override
  default boolean needsWholeFile(Bytes firstLine) {
    return getRecordStart() != null;
  }

  @Override
  default Bytes formatRecord(Bytes line) {
    return getRecordText(line);
  }
}
