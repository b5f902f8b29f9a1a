package sluice.format.log;

import sluice.bytes.Backslashes;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.types.time.LogTimes;
import sluice.types.time.Times;

/**
 * The common and combined access logs of Apache and nginx: an optional virtual host, {@code HOST
 * IDENT USER [TIME] "REQUEST" STATUS BYTES}, an optional {@code "REFERER" "AGENT"}, and any text.
 */
public final class CommonLogFormat extends LogFormat {
  private static final byte[] TIME_START = {' ', '['};

  /** The three bytes from a user of {@code -} to the start of the time, as in most lines. */
  private static final int NO_USER = '-' | ' ' << 8 | '[' << 16;

  @Override
  void findFields() {
    int index =
        readToken(
            readQuoted(readTime(readClient(skipSpaces(line.from()))), request, "the request"),
            status);
    requireStatus();
    index = readToken(index, bytes);
    requireBytes();
    if (needsHeaders || !endsInClosingQuote(index)) {
      readOptional(readOptional(index, referer, "the referer"), agent, "the agent");
    }
  }

  /** Returns whether the line's last byte would close any quote from {@code start} on. */
  private boolean endsInClosingQuote(int start) {
    int last = line.to() - 1;
    byte[] array = line.array();
    return last > start && array[last] == '"' && array[last - 1] != ' ' && array[last - 1] != '\\';
  }

  @Override
  String getAdvice() {
    return "log reads the common and combined formats. For another, give the server's format string with --layout.\n"
        + "--layout also takes a name: "
        + LogFormats.NAMES
        + ".";
  }

  /** Reads the host and the user. A user name may contain spaces, so it extends to the time. */
  private int readClient(int start) {
    vhost.set(line.array(), start, start);
    int userStart = readToken(readHosts(start), user);
    if (userStart + 2 < line.to()
        && (Scan.getWord(line.array(), userStart) & 0xFFFFFF) == NO_USER) {
      return user.set(line.array(), userStart, userStart + 1).to() + TIME_START.length;
    }
    int end = Scan.indexOf(line.array(), userStart, line.to(), TIME_START);
    if (!isDash(user) && indexOf(' ', userStart) < end) {
      // There is an extra token, which is ambiguous unless the first is a server name.
      userStart = readToken(readHosts(readToken(start, vhost)), user);
      if (!isDash(user) || !isServerName(vhost) || userStart > end) {
        end = line.to();
      }
    }
    if (end == line.to()) {
      throw newExpectedException("a host, two more fields and a [time]", start);
    }
    boolean isEmpty = end - userStart == 2 && line.array()[userStart] == '"';
    user.set(line.array(), isEmpty ? end : userStart, end);
    return end + TIME_START.length;
  }

  private int readHosts(int start) {
    int index = readToken(start, host);
    for (Slice token = host;
        !token.isEmpty() && line.array()[token.to() - 1] == ',';
        token = user) {
      index = readToken(index, user);
    }
    truncateToFirstHost();
    return index;
  }

  /** An IP address qualifies only with a port, because a proxy's address has none. */
  private static boolean isServerName(Bytes token) {
    byte[] text = token.array();
    int colon = Scan.indexOf(text, token.from(), token.to(), ':');
    if (colon < token.to()) {
      return Scan.skipDigits(text, colon + 1, token.to()) == token.to()
          || text[token.from()] == '[';
    }
    return Character.isLetter(text[token.to() - 1]) || text[token.from()] == '_';
  }

  private int readTime(int start) {
    int usualEnd = start + LogTimes.USUAL_LENGTH;
    int end =
        usualEnd < line.to() && line.array()[usualEnd] == ']' ? usualEnd : indexOf(']', start);
    time = end == line.to() ? Times.INVALID : logTimes.parse(line.array(), start, end);
    if (time == Times.INVALID) {
      throw newExpectedException("a time such as 01/Mar/2026:10:00:00 +0100", start);
    }
    return skipSpaces(end + 1);
  }

  private int readOptional(int start, Slice text, String description) {
    if (start < line.to() && line.array()[start] == '"') {
      return readQuoted(start, text, description);
    }
    text.set(line.array(), start, start);
    return start;
  }

  private int readQuoted(int start, Slice text, String description) {
    byte[] array = line.array();
    if (start == line.to() || array[start] != '"') {
      throw newExpectedException(description + " in quotes", start);
    }
    int end = start;
    do {
      end = indexOf('"', end + 1);
      if (end == line.to()) {
        throw newTruncatedException(description, start);
      }
    } while ((array[end - 1] == '\\' && Backslashes.isEscaped(array, start, end))
        || (end + 1 < line.to() && array[end + 1] != ' '));
    text.set(array, start + 1, end);
    return skipSpaces(end + 1);
  }
}
