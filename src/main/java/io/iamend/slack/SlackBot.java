package io.iamend.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.http.Secret;
import io.iamend.http.ServiceException.Kind;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** What the Slack app does with its bot token. */
record SlackBot(SlackApi api, Secret token) {
  private static final Set<String> MESSAGE_GONE =
      Set.of(
          "message_not_found",
          "channel_not_found",
          "is_archived",
          "is_inactive",
          "cant_update_message",
          "edit_window_closed");
  private static final Set<String> THREAD_CLOSED =
      Set.of(
          "cannot_reply_to_message",
          "restricted_action_thread_locked",
          "restricted_action_non_threadable_channel",
          "thread_locked",
          "thread_not_found");

  /**
   * Throws if Slack is down or hangs. Called before a post, so that an outage leaves no doubt that
   * nothing was posted. A refusal is an answer, and the post reports its own.
   */
  void checkThatSlackAnswers() {
    try {
      api.call("auth.test", token, Json.object());
    } catch (SlackApi.Refusal refusal) {
      if (refusal.kind() != Kind.PERMANENT) {
        throw refusal;
      }
    }
  }

  Posted post(String channel, Message message) {
    JsonNode answer = api.call("chat.postMessage", token, message.toJson().put("channel", channel));
    // An update needs the channel's id, which only the answer has if a name was configured.
    return new Posted(answer.path("channel").asText(channel), answer.path("ts").asText());
  }

  /** False where the message is gone, or can no longer be edited. */
  boolean update(Posted posted, IntFunction<Message> content) {
    try {
      Message.sendFitting(
          content,
          message -> {
            ObjectNode edit =
                message.toJson().put("channel", posted.channel()).put("ts", posted.ts());
            return api.call("chat.update", token, edit);
          });
      return true;
    } catch (SlackApi.Refusal refusal) {
      if (refusal.isOneOf(MESSAGE_GONE)) {
        return false;
      }
      throw refusal;
    }
  }

  /** Replies so that the channel sees it too, or posts at the top where the thread is locked. */
  void reply(Posted parent, Message message) {
    ObjectNode reply =
        message
            .toJson()
            .put("channel", parent.channel())
            .put("thread_ts", parent.ts())
            .put("reply_broadcast", true);
    try {
      api.call("chat.postMessage", token, reply);
    } catch (SlackApi.Refusal refusal) {
      if (!refusal.isOneOf(THREAD_CLOSED)) {
        throw refusal;
      }
      post(parent.channel(), message);
    }
  }

  /** The app's own message whose first block has this id. It needs a history scope. */
  Optional<Posted> find(String channel, String blockId, Instant since) {
    String self = api.call("auth.test", token, Json.object()).path("bot_id").asText();
    ObjectNode query =
        Json.object()
            .put("channel", channel)
            .put("oldest", String.valueOf(since.getEpochSecond()))
            .put("limit", 200);
    while (true) {
      JsonNode page = api.call("conversations.history", token, query);
      if (!page.path("messages").isArray()) {
        throw new SlackApi.Refusal(Kind.PERMANENT, "conversations.history", "no list of messages");
      }
      for (JsonNode message : page.path("messages")) {
        if (message.at("/blocks/0/block_id").asText().equals(blockId)
            && message.path("bot_id").asText().equals(self)) {
          return Optional.of(new Posted(channel, message.path("ts").asText()));
        }
      }
      String cursor = page.at("/response_metadata/next_cursor").asText();
      if (cursor.isEmpty()) {
        return Optional.empty();
      }
      query.put("cursor", cursor);
    }
  }
}
