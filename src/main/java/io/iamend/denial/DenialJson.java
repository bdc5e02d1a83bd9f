package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A denial's stored form. Stored items must keep opening: add fields, never rename. */
public final class DenialJson {
  private DenialJson() {}

  public static ObjectNode write(Denial denial) {
    ObjectNode node = Json.object();
    node.set("caller", writeCaller(denial.caller()));
    node.put("action", denial.action())
        .put("resource", denial.resource())
        .put("cause", denial.cause().code())
        .put("blockingPolicy", denial.blockingPolicy())
        .put("encodedMessage", denial.encodedMessage());
    ObjectNode keys =
        node.putObject("context").put("complete", denial.context().complete()).putObject("keys");
    new TreeMap<>(denial.context().keys())
        .forEach((key, values) -> keys.set(key, Json.array(values)));
    Hints hints = denial.hints();
    node.putObject("hints")
        .put("profile", hints.profile())
        .put("cluster", hints.cluster())
        .put("evidence", hints.evidence())
        .put("actionInferred", hints.actionInferred());
    Denial.Occurrence occurrence = denial.occurrence();
    node.putObject("occurrence")
        .put("eventId", occurrence.eventId())
        .put("time", Objects.toString(occurrence.time(), null))
        .put("account", occurrence.account())
        .put("region", occurrence.region())
        .put("message", occurrence.message());
    return denial.details().equals(Details.NONE)
        ? node
        : node.set("details", DetailsJson.write(denial.details()));
  }

  /**
   * Checks what it reads, because the writer trusts nobody who can reach the table.
   *
   * @throws InputException if the node is no stored denial
   */
  public static Denial read(JsonNode node) {
    String action = Json.text(node, "action");
    if (action != null && Actions.normalize(action) == null) {
      throw new InputException("a stored denial's action is not of the form service:Name");
    }
    Map<String, List<String>> keys = new HashMap<>();
    JsonNode context = node.path("context");
    context
        .path("keys")
        .properties()
        .forEach(key -> keys.put(key.getKey(), Json.strings(key.getValue())));
    JsonNode hints = node.path("hints");
    JsonNode occurrence = node.path("occurrence");
    return new Denial(
        readCaller(node.path("caller")),
        action,
        Json.text(node, "resource"),
        Coded.parse(Cause.class, "cause", node.path("cause").asText()),
        new RequestContext(keys, context.path("complete").asBoolean()),
        Json.text(node, "blockingPolicy"),
        Json.text(node, "encodedMessage"),
        new Hints(
            Json.text(hints, "profile"),
            Json.text(hints, "cluster"),
            Json.text(hints, "evidence"),
            hints.path("actionInferred").asBoolean()),
        new Denial.Occurrence(
            Json.text(occurrence, "eventId"),
            instant(Json.text(occurrence, "time")),
            Json.text(occurrence, "account"),
            Json.text(occurrence, "region"),
            Json.text(occurrence, "message")),
        DetailsJson.read(node.path("details")));
  }

  private static ObjectNode writeCaller(Caller caller) {
    ObjectNode node = Json.object();
    if (caller instanceof Caller.Iam iam) {
      return node.put("kind", "iam")
          .put("arn", iam.arn().toString())
          .put("pathKnown", iam.pathKnown())
          .put("uniqueId", iam.uniqueId())
          .put("credentials", iam.credentials().code());
    }
    if (caller instanceof Caller.Other other) {
      return node.put("kind", "other").put("type", other.type()).put("name", other.name());
    }
    return node.put("kind", "unnamed").put("name", ((Caller.Unnamed) caller).name());
  }

  private static Caller readCaller(JsonNode node) {
    return switch (node.path("kind").asText()) {
      case "iam" ->
          new Caller.Iam(
              PrincipalArn.of(node.path("arn").asText()),
              node.path("pathKnown").asBoolean(),
              Json.text(node, "uniqueId"),
              Coded.parse(
                  Caller.Credentials.class,
                  "kind of credentials",
                  node.path("credentials").asText()));
      case "other" -> new Caller.Other(node.path("type").asText(), Json.text(node, "name"));
      case "unnamed" -> new Caller.Unnamed(Json.text(node, "name"));
      default -> throw new InputException("a stored denial has no caller");
    };
  }

  private static @Nullable Instant instant(@Nullable String text) {
    try {
      return text == null ? null : Instant.parse(text);
    } catch (DateTimeException e) {
      throw new InputException("a stored denial's time is not an ISO 8601 instant", e);
    }
  }
}
