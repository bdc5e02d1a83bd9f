package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * What one post says.
 *
 * @param summary shown in notifications
 */
record Message(String summary, List<ObjectNode> blocks) {
  private static final int SUMMARY_LIMIT = 300;
  private static final Set<String> TOO_LONG =
      Set.of("msg_blocks_too_long", "msg_too_long", "invalid_blocks");

  static Message of(String text) {
    return new Message(text, List.of(Blocks.paragraph(text, Blocks.SECTION_LIMIT)));
  }

  /**
   * Sends the content at its full size. Slack's limit on a whole message is undocumented, so if
   * Slack finds it too long, the shortest form is sent.
   */
  static <T> T sendFitting(IntFunction<Message> content, Function<Message, T> send) {
    try {
      return send.apply(content.apply(Blocks.MESSAGE_LIMIT));
    } catch (SlackApi.Refusal refusal) {
      if (refusal.isOneOf(TOO_LONG)) {
        return send.apply(content.apply(0));
      }
      throw refusal;
    }
  }

  /** With an id on its first block, by which it can be found in a channel's history. */
  Message markedAs(String blockId) {
    List<ObjectNode> marked = new ArrayList<>(blocks);
    marked.set(0, blocks.get(0).deepCopy().put("block_id", blockId));
    return new Message(summary, marked);
  }

  ObjectNode toJson() {
    ObjectNode body =
        Json.object()
            .put("text", Blocks.unmarked(summary, SUMMARY_LIMIT))
            .put("mrkdwn", false)
            .put("parse", "none")
            .put("link_names", false)
            .put("unfurl_links", false)
            .put("unfurl_media", false);
    return body.set("blocks", Json.array().addAll(blocks));
  }
}
