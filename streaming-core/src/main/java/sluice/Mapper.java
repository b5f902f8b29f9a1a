package sluice;

import sluice.bytes.Bytes;
import sluice.bytes.Utf8;

/**
 * A mapper on strings. Each split, which is consecutive lines of one file, gets a fresh one.
 *
 * <pre>{@code
 * public final class Initials extends Mapper {
 *   protected void map(String line, Emitter out) {
 *     if (!line.isEmpty()) out.emit(line.substring(0, 1), 1);
 *   }
 * }
 * }</pre>
 */
public abstract class Mapper extends ByteMapper {
  /**
   * Maps one line, which has no line end and no byte order mark.
   *
   * @throws Exception to stop the job, with the file and the line; see also {@link #badRecord}
   */
  protected abstract void map(String line, Emitter out) throws Exception;

  @Override
  public final void map(Bytes line, Emitter out) throws Exception {
    map(Utf8.decode(line), out);
  }
}
