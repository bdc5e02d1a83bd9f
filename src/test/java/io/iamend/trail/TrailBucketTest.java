package io.iamend.trail;

import static io.iamend.testing.TrailRecords.denied;
import static io.iamend.testing.TrailRecords.gzip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.denial.export.Period;
import io.iamend.testing.Collected;
import io.iamend.trail.LoopbackAws.Call;
import io.iamend.trail.LoopbackAws.Reply;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TrailBucketTest {
  private static final String ACCOUNT = "AWSLogs/o-abc/111122223333/";
  private static final List<String> KEYS =
      List.of(
          ACCOUNT + "CloudTrail-Digest/us-east-1/2026/03/02/digest",
          ACCOUNT + "CloudTrail/eu-west-1/2026/03/02/eu",
          ACCOUNT + "CloudTrail/us-east-1/2025/12/31/old",
          ACCOUNT + "CloudTrail/us-east-1/2026/03/02/first",
          ACCOUNT + "CloudTrail/us-east-1/2026/03/02/locked",
          ACCOUNT + "CloudTrail/us-east-1/2026/03/03/late",
          ACCOUNT + "CloudTrail/us-east-1/2026/04/01/new");

  private final List<String> listed = new ArrayList<>();
  private final LoopbackAws aws = new LoopbackAws(this::s3);
  private final TrailBucket bucket = new TrailBucket(aws.clients());

  TrailBucketTest() throws IOException {}

  @AfterEach
  void stop() {
    aws.close();
  }

  private Reply s3(Call call) {
    String name = call.path().substring(call.path().lastIndexOf('/') + 1);
    if (name.equals("locked")) {
      return new Reply(403, "<Error><Code>AccessDenied</Code><Message>no key</Message></Error>");
    }
    return call.query().contains("list-type")
        ? list(call.parameters())
        : new Reply(200, gzip(("{\"Records\":[" + denied(name) + "]}").getBytes(UTF_8)));
  }

  /** One entry to a page. */
  private Reply list(Map<String, String> request) {
    String prefix = request.getOrDefault("prefix", "");
    List<String> entries =
        KEYS.stream()
            .filter(
                key ->
                    key.startsWith(prefix)
                        && key.compareTo(request.getOrDefault("start-after", "")) > 0)
            .map(
                key -> {
                  int slash =
                      request.containsKey("delimiter") ? key.indexOf('/', prefix.length()) : -1;
                  return slash < 0
                      ? "<Contents><Key>" + key + "</Key><Size>9</Size></Contents>"
                      : "<CommonPrefixes><Prefix>"
                          + key.substring(0, slash + 1)
                          + "</Prefix></CommonPrefixes>";
                })
            .distinct()
            .toList();
    int page = Integer.parseInt(request.getOrDefault("continuation-token", "0"));
    String entry = entries.isEmpty() ? "" : entries.get(page);
    listed.add(entry);
    String next =
        page + 1 < entries.size()
            ? "<NextContinuationToken>" + (page + 1) + "</NextContinuationToken>"
            : "";
    return new Reply(200, "<ListBucketResult>" + entry + next + "</ListBucketResult>");
  }

  @Test
  void readsEveryPageButNoDigestAndNamesAnObjectThatIsRefused() {
    Collected result = Collected.from(bucket.sources("s3://trail", Period.ALWAYS));

    assertThat(result.eventIds()).containsExactlyInAnyOrder("eu", "old", "first", "late", "new");
    assertThat(result.problems)
        .singleElement()
        .asString()
        .endsWith("/locked: S3 denied the call (AccessDenied): no key");
  }

  @Test
  void aPeriodSkipsOlderKeysUnlistedAndAllowsForLateDelivery() {
    Period period = Period.parse("2026-03-02T08:00:00Z", "2026-03-02T23:59:00Z", Instant.EPOCH);

    Collected result = Collected.from(bucket.sources("s3://trail/AWSLogs", period));

    assertThat(result.eventIds()).containsExactlyInAnyOrder("eu", "first", "late");
    assertThat(listed).noneMatch(entry -> entry.contains("/old") || entry.contains("/digest"));
  }

  @Test
  void aMistypedPrefixIsNotTakenForAQuietTrail() {
    assertThatThrownBy(() -> bucket.sources("s3://trail/AWSLog/", Period.ALWAYS))
        .hasMessage("s3://trail/AWSLog/: no objects have this prefix");
  }
}
