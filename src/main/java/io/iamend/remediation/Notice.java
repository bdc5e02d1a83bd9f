package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.util.List;

/**
 * An announcement that some channel has yet to take.
 *
 * @param subject a finding's id, {@link Transition#STACK} or {@link #DIGEST}
 * @param content a transition, or a digest
 */
record Notice(String subject, int sequence, JsonNode content) {
  static final String DIGEST = "digest";

  static Notice of(Transition transition) {
    return new Notice(transition.subject(), transition.sequence(), transition.toJson());
  }

  Store.Key key() {
    return Items.notice(subject, sequence);
  }

  Store.Write write() {
    ObjectNode body = Json.object().put("subject", subject).put("sequence", sequence);
    return Items.put(key(), 0, body.set("content", content));
  }

  /** The waiting notices whose key has this prefix, each subject's oldest first. */
  static List<Notice> pending(Ports ports, String prefix) {
    return Items.readEach(
        ports.store().list(Store.Table.OUTBOX, Items.NOTICES, prefix),
        item ->
            Items.read(
                item,
                node ->
                    new Notice(
                        node.path("subject").asText(),
                        node.path("sequence").asInt(),
                        node.path("content"))),
        ports::reportDamage);
  }
}
