package sluice.format;

import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;

/**
 * A field whose raw text is its cell if that is {@linkplain Scan#isPlain plain}. A batch stores
 * only the bounds of the raw text, and decodes the few other cells afterwards.
 */
public class RawField implements FieldReader {
  final Bytes rawText;
  private final Buffer escaped = new Buffer();

  /** Creates a reader of {@code rawText}, a view that the caller updates for each record. */
  public RawField(Bytes rawText) {
    this.rawText = rawText;
  }

  /** Returns the text that {@code raw} stands for, valid until the next call. It never throws. */
  protected Bytes decodeText(Bytes raw) {
    return raw;
  }

  final Bytes toCell(Bytes raw) {
    return Escapes.escape(decodeText(raw), escaped);
  }

  @Override
  public final Bytes readCells() {
    boolean isPadded = rawText.to() <= rawText.array().length - 2 * Long.BYTES;
    return isPadded && Scan.isPlain(rawText.array(), rawText.from(), rawText.to())
        ? rawText
        : toCell(rawText);
  }
}
