package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.util.List;

/**
 * An announcement that some channel has yet to take.
 *
 * @param subject the id of a finding or an incident, {@link Transition#STACK}, {@link #DIGEST} or
 *     {@link #FAILURES}
 * @param content a transition, a digest or a failed delivery
 */
record Notice(String subject, int sequence, JsonNode content) {
  static final String DIGEST = "digest";
  static final String FAILURES = "failures";

  static Notice of(Transition transition) {
    return new Notice(transition.subject(), transition.sequence(), transition.toJson());
  }

  /** The highest sequence among one subject's notices, or 0 where there are none. */
  static int newest(List<Notice> notices) {
    return notices.stream().mapToInt(Notice::sequence).max().orElse(0);
  }

  Store.Key key() {
    return StoredItems.notice(subject, sequence);
  }

  Store.Write write() {
    ObjectNode body = Json.object().put("subject", subject).put("sequence", sequence);
    return StoredItems.put(key(), 0, body.set("content", content));
  }

  /** The waiting notices whose key has this prefix, each subject's oldest first. */
  static List<Notice> pending(Ports ports, String prefix) {
    return StoredItems.readEach(
        ports.store().list(Store.Table.OUTBOX, StoredItems.NOTICES, prefix),
        item ->
            StoredItems.read(
                item,
                node ->
                    new Notice(
                        node.path("subject").asText(),
                        node.path("sequence").asInt(),
                        node.path("content"))),
        ports::reportDamage);
  }
}
