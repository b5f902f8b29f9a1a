package sluice.format.pair;

import sluice.bytes.Backslashes;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.error.Messages;

/**
 * The wire format of a reducer's state, as one cell: {@code \sluice:NAME:VERSION:STATE}.
 *
 * <p>{@link Escapes} escapes any text cell with that prefix, so data is never mistaken for a state.
 * The reducer defines {@code STATE}; docs/internals/formats.md lists the stock formats.
 */
public final class PartialState {

  private final String reducer;
  private final Bytes header;
  private final Slice body = new Slice();

  public PartialState(String reducer, int version) {
    this.reducer = reducer;
    this.header = Bytes.of(Escapes.STATE_PREFIX + reducer + ":" + version + ":");
  }

  public static boolean isState(Bytes value) {
    return Escapes.hasStatePrefix(value);
  }

  /** Returns whether a cell of {@code value} other than the first is a state. */
  public static boolean isInLaterCell(Bytes value, Slice cell) {
    if (!Backslashes.hasBackslash(value)) {
      return false;
    }
    byte[] array = value.array();
    int to = value.to();
    for (int index = value.from(); (index = Scan.indexOf(array, index, to, '\t')) < to; ) {
      if (isState(cell.set(array, ++index, to))) {
        return true;
      }
    }
    return false;
  }

  /** Sets {@code out} to the state header, to which the reducer appends the body. */
  public Buffer start(Buffer out) {
    return out.clear().append(header);
  }

  /** Returns {@code state} without its header, or throws if another reducer wrote it. */
  public Bytes getBody(Bytes state) {
    if (!state.startsWith(header)) {
      throw newMismatchException(state, reducer);
    }
    return body.set(state.array(), state.from() + header.length(), state.to());
  }

  /** Returns the error for a state that {@code reducer} cannot merge. */
  public static BadRecordException newMismatchException(Bytes state, String reducer) {
    String found = "the partial state " + Messages.quote(state);
    return state.toString().startsWith(Escapes.STATE_PREFIX + reducer + ":")
        ? BadRecordException.newFatal(
            found + " is of another version", "Use the release of the reducer that wrote it.")
        : BadRecordException.newFatal(
            found + " is not one of " + reducer + "'s",
            "Name the same reducer, with the same options, in --combine, -combiner and -reducer.");
  }
}
