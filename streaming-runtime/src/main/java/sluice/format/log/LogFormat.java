package sluice.format.log;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.format.FieldReader;
import sluice.format.RawField;
import sluice.io.Input;
import sluice.types.schema.Column;

/** The standard fields of an access log. A subclass locates them in a line. */
abstract class LogFormat extends LogLineFormat {
  private static final String NAMES =
      "host, vhost, user, time, epoch, date, hour, method, path, query, status, bytes, referer, agent";
  private static final Bytes ZERO = Bytes.of("0");
  private static final String PROTOCOL = " HTTP/";
  private static final int PROTOCOL_LENGTH = PROTOCOL.length();
  private static final long PROTOCOL_WORD = Scan.getWord(Bytes.of(PROTOCOL).toArray(), 0);

  final Slice host = new Slice();
  final Slice vhost = new Slice();
  final Slice user = new Slice();
  final Slice request = new Slice();
  final Slice method = new Slice();
  final Slice path = new Slice();
  final Slice query = new Slice();
  final Slice status = new Slice();
  final Slice bytes = new Slice();
  final Slice referer = new Slice();
  final Slice agent = new Slice();
  boolean needsRequestParts;

  /** Whether the referer or the agent is selected. */
  boolean needsHeaders;

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    String name = selector.toLowerCase(Locale.ROOT);
    needsRequestParts |= List.of("method", "path", "query").contains(name);
    needsHeaders |= List.of("referer", "referrer", "agent").contains(name);
    return switch (name) {
      case "host" -> new RawField(host);
      case "vhost" -> new RawField(vhost);
      case "user" -> createTextReader(user);
      case "method" -> createTextReader(method);
      case "path" -> createTextReader(path);
      case "query" -> createTextReader(query);
      case "status" -> new RawField(status);
      case "bytes" -> () -> isDash(bytes) ? ZERO : bytes;
      case "referer", "referrer" -> createTextReader(referer);
      case "agent" -> createTextReader(agent);
      default -> super.selectField(selector, singleCell);
    };
  }

  @Override
  public Collection<String> getFieldNames() {
    return List.of(NAMES.split(", ", -1));
  }

  @Override
  public Column.Type getFieldType(String selector, List<Input> files) {
    return switch (selector.toLowerCase(Locale.ROOT)) {
      case "host", "vhost", "user", "method", "path", "query", "referer", "referrer", "agent" ->
          Column.Type.TEXT;
      case "status", "bytes" -> Column.Type.STORED_NUMBER;
      default -> super.getFieldType(selector, files);
    };
  }

  /** Returns a reader of {@code text}, a view of a value that the server may have escaped. */
  FieldReader createTextReader(Bytes text) {
    return new EscapedField(text, /* hasUnicodeEscapes= */ false);
  }

  @Override
  final boolean parseRecord() {
    findFields();
    if (needsRequestParts && hasRequest()) {
      splitRequest();
    }
    return true;
  }

  /** Finds the fields of a {@link #line} that is not blank. */
  abstract void findFields();

  /** Returns whether the method, the path and the query are parsed from {@link #request}. */
  boolean hasRequest() {
    return true;
  }

  final void requireStatus() {
    if (status.length() != 3 || !isDigits(status)) {
      throw newExpectedException("a status of three digits", status.from());
    }
  }

  /** As {@link #requireStatus}, but reads a dash as a missing status. */
  final void requireOptionalStatus() {
    if (isDash(status)) {
      status.set(line.array(), status.from(), status.from());
    } else {
      requireStatus();
    }
  }

  final void requireBytes() {
    if (!isDigits(bytes) && !isDash(bytes)) {
      throw newExpectedException("the number of bytes", bytes.from());
    }
  }

  /** Behind proxies the host is a list of addresses, of which the first is the client's. */
  final void truncateToFirstHost() {
    host.set(host.array(), host.from(), Scan.indexOf(host.array(), host.from(), host.to(), ','));
  }

  /** Splits {@link #request}, which may be arbitrary text. With no method, all parts are empty. */
  private void splitRequest() {
    byte[] array = request.array();
    int from = request.from();
    int to = request.to();
    int space = from;
    while (space < to && isMethodCharacter(array[space])) {
      space++;
    }
    if (space == from || space == to || array[space] != ' ') {
      method.set(array, to, to);
      path.set(array, to, to);
      query.set(array, to, to);
      return;
    }
    int end = space;
    do {
      end = Scan.indexOf(array, end + 1, to, ' ');
    } while (end < to && !startsProtocol(array, end, to));
    method.set(array, from, space);
    splitTarget(array, space + 1, end);
  }

  private static boolean startsProtocol(byte[] array, int from, int to) {
    return to - from >= PROTOCOL_LENGTH
        && (Scan.getWord(array, from) & Scan.getPrefixMask(PROTOCOL_LENGTH)) == PROTOCOL_WORD;
  }

  private static boolean isMethodCharacter(int value) {
    return ((value | ' ') >= 'a' && (value | ' ') <= 'z') || value == '-';
  }

  /** Sets the path and the query from the request target {@code array[from, to)}. */
  void splitTarget(byte[] array, int from, int to) {
    int mark = Scan.indexOf(array, from, to, '?');
    path.set(array, from, mark);
    query.set(array, Math.min(mark + 1, to), to);
  }

  private static boolean isDigits(Bytes token) {
    long word = Scan.getWord(token.array(), token.from()) ^ (Scan.LOW_BITS * '0');
    int end = token.from() + Scan.findFirstMark(Scan.markNonDigits(word));
    return !token.isEmpty()
        && (end >= token.to() || Scan.skipDigits(token.array(), end, token.to()) == token.to());
  }
}
