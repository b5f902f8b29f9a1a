package sluice.format.log;

import java.util.Map;
import sluice.bytes.Bytes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.format.FieldReader;
import sluice.format.RawField;
import sluice.types.time.Times;

/** The server access log of an Amazon S3 bucket, which escapes nothing within its quotes. */
final class S3LogFormat extends AwsLogFormat {
  private static final String COLUMNS =
      """
      bucket_owner bucket time] remote_ip requester request_id operation key request_uri"
      http_status# error_code bytes_sent# object_size# total_time# turn_around_time# referer"
      user_agent" version_id host_id signature_version cipher_suite authentication_type host_header
      tls_version access_point_arn acl_required source_region
      """;
  private static final Map<String, String> STANDARD_SOURCES =
      Map.of(
          "host", "remote_ip",
          "vhost", "host_header",
          "user", "requester",
          "method", "request_uri",
          "path", "request_uri",
          "query", "request_uri",
          "status", "http_status",
          "bytes", "bytes_sent",
          "referer", "referer",
          "agent", "user_agent");

  private final int timeColumn = getColumnIndex("time");
  private final int hostColumn = getColumnIndex("remote_ip");
  private final int userColumn = getColumnIndex("requester");
  private final int requestColumn = getColumnIndex("request_uri");
  private final int statusColumn = getColumnIndex("http_status");
  private final int bytesColumn = getColumnIndex("bytes_sent");
  private final int refererColumn = getColumnIndex("referer");
  private final int agentColumn = getColumnIndex("user_agent");
  private final int vhostColumn = getColumnIndex("host_header");
  private final Slice timeText = new Slice();

  S3LogFormat() {
    super(COLUMNS, STANDARD_SOURCES, "bytes_sent", "version_id");
  }

  @Override
  FieldReader createTextReader(Bytes text) {
    return new RawField(text);
  }

  @Override
  void assignFields() {
    getColumn(timeColumn, timeText);
    time = logTimes.parse(line.array(), timeText.from(), timeText.to());
    if (time == Times.INVALID) {
      throw newExpectedException("a time such as 01/Mar/2026:10:00:00 +0000", timeText.from());
    }
    getColumn(hostColumn, host);
    getColumn(userColumn, user);
    getColumn(requestColumn, request);
    getColumn(statusColumn, status);
    requireOptionalStatus();
    getColumn(bytesColumn, bytes);
    requireBytes();
    getColumn(refererColumn, referer);
    getColumn(agentColumn, agent);
    getColumn(vhostColumn, vhost);
  }

  @Override
  int findQuotedEnd(int column, int start) {
    int end = indexOf('"', start + 1);
    if (column == agentColumn) {
      // No later column has quotes.
      for (int next; end < line.to() && (next = indexOf('"', end + 1)) < line.to(); ) {
        end = next;
      }
      return end;
    }
    while (end < line.to() && !isClosingQuote(column, end)) {
      end = indexOf('"', end + 1);
    }
    return end;
  }

  /** The status follows the request, and the quoted agent follows the referer; or a dash does. */
  private boolean isClosingQuote(int column, int index) {
    int next = index + 2;
    return isAt(' ', index + 1)
        && ((isAt('-', next) && isAt(' ', next + 1))
            || (column == requestColumn
                ? Scan.skipDigits(line.array(), next, line.to()) > next
                : isAt('"', next)));
  }

  @Override
  String getAdvice() {
    return "Check that the log is an S3 server access log.";
  }
}
