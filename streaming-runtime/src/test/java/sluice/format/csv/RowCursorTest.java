package sluice.format.csv;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sluice.bytes.Buffer;
import sluice.types.vector.RowSelection;

class RowCursorTest {
  /** A reused block has earlier text after a file's last line, which may lack a line end. */
  @Test
  void emptyLastCellIgnoresQuoteAfterText() {
    Buffer text = new Buffer().append("\"a\",\"");
    text.setLength(4);
    RowCursor row = new RowCursor(/* hasBackslashEscapes= */ false).parseFirstRow(text, ',');
    int[] bounds = new int[2];

    row.startBatch();
    row.locateColumn(1, new RowSelection().selectAll(1), bounds);

    assertThat(bounds).containsExactly(4, 4);
  }
}
