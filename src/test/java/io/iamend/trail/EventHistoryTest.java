package io.iamend.trail;

import static io.iamend.testing.TrailRecords.denied;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.export.Period;
import io.iamend.testing.Collected;
import io.iamend.text.Json;
import io.iamend.trail.LoopbackAws.Reply;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class EventHistoryTest {
  private static final Reply THROTTLED =
      new Reply(400, "{\"__type\":\"ThrottlingException\",\"message\":\"Rate exceeded\"}");

  private final AtomicLong millis = new AtomicLong();
  private final List<Long> callTimes = Collections.synchronizedList(new ArrayList<>());
  private final Collected result = new Collected();

  private static Reply page(String eventId, String nextToken) {
    ObjectNode page = Json.object().put("NextToken", nextToken);
    page.putArray("Events").addObject().put("CloudTrailEvent", denied(eventId).toString());
    return new Reply(200, page.toString());
  }

  private List<LoopbackAws.Call> read(List<Reply> replies) throws IOException {
    Iterator<Reply> next = replies.iterator();
    try (var aws =
        new LoopbackAws(
            call -> {
              callTimes.add(millis.get());
              return next.next();
            })) {
      new EventHistory(
              aws.clients(),
              () -> millis.get() * 1_000_000,
              pause -> millis.addAndGet(pause.toMillis()))
          .read(new Period(Instant.ofEpochSecond(1_000), null), result);
      return aws.calls;
    }
  }

  @Test
  void pagesAtTwoCallsASecondAndBacksOffWhenThrottled() throws IOException {
    var calls = read(List.of(page("1", "t1"), page("2", "t2"), THROTTLED, page("3", null)));

    assertThat(result.eventIds()).containsExactly("1", "2", "3");
    assertThat(result.problems).isEmpty();
    assertThat(callTimes).containsExactly(0L, 520L, 1_040L, 2_080L);
    assertThat(Json.parse(calls.get(3).body()).path("NextToken").asText()).isEqualTo("t2");
    assertThat(Json.parse(calls.get(3).body()).path("StartTime").asLong()).isEqualTo(1_000);
  }

  @Test
  void aRefusalKeepsTheEarlierPagesAndIsNotRetried() throws IOException {
    var calls =
        read(
            List.of(
                page("1", "t1"),
                new Reply(400, "{\"__type\":\"AccessDeniedException\",\"message\":\"no\"}")));

    assertThat(calls).hasSize(2);
    assertThat(result.eventIds()).containsExactly("1");
    assertThat(result.problems)
        .containsExactly(
            "event history of us-east-1: page 2: CloudTrail denied the call (AccessDeniedException): no");
  }

  @Test
  void givesUpOnEndlessThrottling() throws IOException {
    assertThat(read(Collections.nCopies(20, THROTTLED))).hasSize(6);
    assertThat(result.problems).singleElement().asString().contains("Rate exceeded");
  }
}
