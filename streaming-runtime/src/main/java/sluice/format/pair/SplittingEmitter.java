package sluice.format.pair;

import org.jspecify.annotations.Nullable;
import sluice.Emitter;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;

/** Treats a stage's output as lines, and splits each into a key and a value as Hadoop does. */
public abstract class SplittingEmitter extends Emitter {
  private final KeyValueSplitter splitter;
  private final Bytes separator;
  private final Buffer joined = new Buffer();
  private final IntegerFormatter integers = new IntegerFormatter();

  /** Creates an emitter that splits after {@code keyFields} fields. */
  protected SplittingEmitter(int keyFields, String separator) {
    this.splitter = new KeyValueSplitter(keyFields, separator, separator);
    this.separator = Bytes.of(separator);
  }

  /** Returns an emitter into {@code out} that gives each pair's key {@code keyColumns} cells. */
  public static Emitter withKeyColumns(Emitter out, int keyColumns) {
    return new SplittingEmitter(keyColumns, "\t") {
      @Override
      protected void acceptPair(Bytes key, @Nullable Bytes value) {
        if (value == null) {
          out.emitLine(key);
        } else {
          out.emit(key, value);
        }
      }
    };
  }

  /** Receives a pair; {@code value} is null for a line that is all key. */
  protected abstract void acceptPair(Bytes key, @Nullable Bytes value);

  @Override
  public final void emit(Bytes key, Bytes value) {
    if (splitter.isOneKey(key)) {
      acceptPair(key, value);
    } else {
      emitLine(joined.clear().append(key).append(separator).append(value));
    }
  }

  @Override
  public final void emit(Bytes key, long value) {
    emit(key, integers.format(value));
  }

  @Override
  public final void emitLine(Bytes line) {
    splitter.split(line.array(), line.from(), line.to());
    acceptPair(splitter.getKey(), splitter.isSeparated() ? splitter.getValue() : null);
  }
}
