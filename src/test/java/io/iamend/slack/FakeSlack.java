package io.iamend.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.http.LoopbackService;
import io.iamend.text.Json;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A workspace that holds messages to Block Kit's documented limits, and signs clicks. */
public final class FakeSlack extends LoopbackService {
  public static final String TOKEN = "xoxb-sandbox";
  public static final String SIGNING_SECRET = "sandbox-signing-secret";
  public static final String CHANNEL = "C0SANDBOX";
  public static final String SECURITY_CHANNEL = "C0SECURITY";
  public static final String TEAM_CHANNEL = "C0TEAM";
  private static final String BOT = "B0IAMEND";
  private static final Map<String, String> CHANNELS =
      Map.of(
          CHANNEL,
          CHANNEL,
          "#alerts",
          CHANNEL,
          SECURITY_CHANNEL,
          SECURITY_CHANNEL,
          TEAM_CHANNEL,
          TEAM_CHANNEL);

  /** A message as it stands now. */
  public record Posted(JsonNode json) {
    public String channel() {
      return json.path("channel").asText();
    }

    public String header() {
      return json.at("/blocks/0/text/text").asText();
    }

    public boolean isReply() {
      return json.has("thread_ts");
    }

    public List<String> buttons() {
      return json.findValuesAsText("action_id");
    }

    public List<JsonNode> texts() {
      return textObjects(json.path("blocks"));
    }

    public String text() {
      return texts().stream().map(t -> t.get("text").asText()).collect(Collectors.joining("\n"));
    }
  }

  private final Map<String, JsonNode> messages = new LinkedHashMap<>();
  private final Map<String, List<String>> answers = new LinkedHashMap<>();
  private int posts;
  private volatile int largestMessage = 13_000;
  private volatile boolean historyScope;
  private volatile boolean threadsLocked;

  public String apiUrl() {
    return origin() + "/api";
  }

  public String webhookUrl(String channel) {
    return origin() + "/services/hook-secret/" + channel;
  }

  public synchronized List<Posted> messages() {
    return messages.values().stream().map(Posted::new).toList();
  }

  public synchronized void deleteMessages() {
    messages.clear();
  }

  /** Until this is called, the app has only chat:write. */
  public void grantHistoryScope() {
    historyScope = true;
  }

  public void lockThreads() {
    threadsLocked = true;
  }

  public void refuseMessagesLongerThan(int characters) {
    largestMessage = characters;
  }

  /** What only this member was told. */
  public synchronized List<String> answersTo(String member) {
    return List.copyOf(answers.getOrDefault(member, List.of()));
  }

  public SignedRequest click(Posted message, String button, String member, Instant at) {
    JsonNode action =
        message.json().findParents("action_id").stream()
            .filter(element -> element.get("action_id").asText().equals(button))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no " + button + " button in " + message));
    ObjectNode payload =
        Json.object()
            .put("type", "block_actions")
            .put("trigger_id", UUID.randomUUID().toString())
            .put("response_url", origin() + "/actions/" + member);
    payload.putObject("user").put("id", member).put("username", "zoë+1");
    payload.putArray("actions").add(action);
    payload.set("message", message.json());
    return sign("payload=" + URLEncoder.encode(Json.compact(payload), UTF_8), at, SIGNING_SECRET);
  }

  public static SignedRequest sign(String body, Instant at, String secret) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
      byte[] digest = mac.doFinal(("v0:" + at.getEpochSecond() + ":" + body).getBytes(UTF_8));
      return new SignedRequest(
          String.valueOf(at.getEpochSecond()), "v0=" + HexFormat.of().formatHex(digest), body);
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  protected Response answer(Request request) {
    ObjectNode body = (ObjectNode) request.json();
    String last = request.path().substring(request.path().lastIndexOf('/') + 1);
    String fault = fault(body);
    if (request.path().startsWith("/api/")) {
      boolean authentic = ("Bearer " + TOKEN).equals(request.headers().getFirst("Authorization"));
      return !authentic ? refuse("invalid_auth") : fault != null ? refuse(fault) : call(last, body);
    }
    if (fault != null) {
      return Response.of(400, fault);
    }
    if (request.path().startsWith("/services/")) {
      if (!CHANNELS.containsKey(last)) {
        return Response.of(404, "no_service");
      }
      messages.put(++posts + ".000100", body.put("channel", last));
    } else if (body.path("replace_original").asBoolean(true)) {
      messages.clear();
    } else if (body.path("response_type").asText().equals("ephemeral")) {
      answers.computeIfAbsent(last, member -> new ArrayList<>()).add(new Posted(body).text());
    }
    return Response.of(200, "ok");
  }

  private Response call(String method, ObjectNode body) {
    if (method.equals("auth.test")) {
      return Response.of(200, Json.object().put("ok", true).put("bot_id", BOT));
    }
    String channel = CHANNELS.get(body.path("channel").asText());
    String ts = body.path("ts").asText();
    if (channel == null) {
      return refuse("channel_not_found");
    }
    if (method.equals("conversations.history")) {
      return historyScope ? history(channel) : refuse("missing_scope");
    }
    if (body.has("thread_ts") && threadsLocked) {
      return refuse("restricted_action_thread_locked");
    }
    if (method.equals("chat.postMessage")) {
      ts = ++posts + ".000100";
    } else if (!method.equals("chat.update")) {
      return refuse("unknown_method");
    } else if (!channel.equals(body.path("channel").asText())) {
      return refuse("channel_not_found");
    } else if (!messages.containsKey(ts)
        || !new Posted(messages.get(ts)).channel().equals(channel)) {
      return refuse("message_not_found");
    }
    messages.put(ts, body.put("channel", channel));
    return Response.of(200, Json.object().put("ok", true).put("channel", channel).put("ts", ts));
  }

  private Response history(String channel) {
    ObjectNode answer = Json.object().put("ok", true).set("messages", Json.array());
    messages.forEach(
        (ts, message) -> {
          if (new Posted(message).channel().equals(channel)) {
            ObjectNode copy = message.deepCopy();
            answer.withArrayProperty("messages").add(copy.put("ts", ts).put("bot_id", BOT));
          }
        });
    return Response.of(200, answer);
  }

  private String fault(JsonNode message) {
    JsonNode blocks = message.path("blocks");
    if (Json.compact(blocks).length() > largestMessage) {
      return "msg_blocks_too_long";
    }
    if (message.path("text").asText().length() > 4_000) {
      return "msg_too_long";
    }
    return isValid(blocks) ? null : "invalid_blocks";
  }

  static boolean isValid(JsonNode blocks) {
    return blocks.size() <= 50 && blocks.valueStream().allMatch(FakeSlack::isValidBlock);
  }

  private static boolean isValidBlock(JsonNode block) {
    JsonNode elements = block.path("elements");
    return switch (block.path("type").asText()) {
      case "header" -> isPlain(block.path("text"), 150);
      case "section" ->
          block.has("fields")
              ? all(block.get("fields"), 10, field -> fits(field, 2_000))
              : fits(block.path("text"), 3_000);
      case "context" -> all(elements, 10, text -> fits(text, 3_000));
      case "actions" ->
          all(elements, 25, FakeSlack::isValidButton)
              && elements.findValuesAsText("action_id").stream().distinct().count()
                  == elements.size();
      default -> false;
    };
  }

  private static boolean isValidButton(JsonNode button) {
    JsonNode dialog = button.path("confirm");
    return isPlain(button.path("text"), 75)
        && button.path("value").asText().length() <= 2_000
        && (dialog.isMissingNode()
            || (isPlain(dialog.path("title"), 100)
                && fits(dialog.path("text"), 300)
                && isPlain(dialog.path("confirm"), 30)
                && isPlain(dialog.path("deny"), 30)));
  }

  private static boolean all(JsonNode list, int most, Predicate<JsonNode> valid) {
    return !list.isEmpty() && list.size() <= most && list.valueStream().allMatch(valid);
  }

  private static boolean isPlain(JsonNode text, int limit) {
    return text.path("type").asText().equals("plain_text") && fits(text, limit);
  }

  private static boolean fits(JsonNode text, int limit) {
    int length = text.path("text").asText().length();
    boolean markup = text.path("type").asText().equals("mrkdwn");
    return length > 0 && length <= limit && !text.has(markup ? "emoji" : "verbatim");
  }

  private static List<JsonNode> textObjects(JsonNode node) {
    if (node.path("text").isTextual()) {
      return List.of(node);
    }
    return node.valueStream().flatMap(child -> textObjects(child).stream()).toList();
  }

  private static Response refuse(String error) {
    return Response.of(200, Json.object().put("ok", false).put("error", error));
  }
}
