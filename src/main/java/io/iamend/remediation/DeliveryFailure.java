package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why one channel is behind on one subject.
 *
 * @param subject the id of an incident or a finding, or {@code stack} or {@code digest}
 * @param reason the cause, with the fix where it is known; it can quote a service, so escape it
 * @param nextTry when a failure that needs a person is tried again; otherwise null
 */
@Internal
public record DeliveryFailure(
    String channel, String subject, String reason, Instant since, @Nullable Instant nextTry) {

  /** One line for a person. */
  public String describe() {
    String retry = nextTry == null ? "" : " Next try: " + toSeconds(nextTry) + ".";
    return "%s has failed since %s: %s.%s".formatted(channel, toSeconds(since), reason, retry);
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("channel", channel)
        .put("subject", subject)
        .put("reason", reason)
        .put("since", since.toString())
        .put("nextTry", Objects.toString(nextTry, null));
  }

  public static DeliveryFailure read(JsonNode node) {
    return new DeliveryFailure(
        node.path("channel").asText(),
        node.path("subject").asText(),
        node.path("reason").asText(),
        StoredFields.requiredInstant(node, "since"),
        StoredFields.instant(node, "nextTry"));
  }

  private static Instant toSeconds(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
