package sluice.format.pair;

import sluice.bytes.Buffer;
import sluice.bytes.Bytes;

/** Formats emitted integers. It caches the last one, as a mapper that counts always emits 1. */
public final class IntegerFormatter {
  private final Buffer digits = new Buffer().append('0');
  private long cachedNumber;

  /** Returns the digits of {@code number}, valid until the next call. */
  public Bytes format(long number) {
    if (number != cachedNumber) {
      cachedNumber = number;
      digits.clear().appendNumber(number);
    }
    return digits;
  }
}
