package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.util.List;

/**
 * What one post says.
 *
 * @param summary shown in notifications
 */
record Message(String summary, List<ObjectNode> blocks) {
  private static final int SUMMARY_LIMIT = 300;

  static Message of(String text) {
    return new Message(text, List.of(Blocks.paragraph(text, Blocks.SECTION_LIMIT)));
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
