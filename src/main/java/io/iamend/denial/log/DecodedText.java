package io.iamend.denial.log;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.DecodedMessages;
import io.iamend.denial.Denial;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds decoded authorization messages in an unwrapped entry, whole or cut. */
final class DecodedText {
  private static final Pattern START =
      Pattern.compile("\"allowed\": ?false, ?\"explicitDeny\": ?(true|false)");
  private static final Pattern PRINCIPAL =
      Pattern.compile("\"principal\":\\{[^{}]{0,512}?\"arn\":\"([^\"]{1,2048}+)\"");
  private static final Pattern ACTION = Pattern.compile("\"action\":\"([\\w:-]{1,192}+)\"");
  private static final Pattern RESOURCE = Pattern.compile("\"resource\":\"([^\"]{1,2048}+)\"");

  /** The action of a statement that matched, where it lists only one. */
  private static final Pattern STATEMENT_ACTION =
      Pattern.compile("\"actions\":\\{\"items\":\\[\\{\"value\":\"([\\w:-]{1,192}+)\"}]");

  private DecodedText() {}

  static List<Denial> in(String text) {
    List<MatchResult> starts = START.matcher(text).results().toList();
    List<Denial> denials = new ArrayList<>();
    for (int i = 0; i < starts.size(); i++) {
      int end = i + 1 < starts.size() ? starts.get(i + 1).start() : text.length();
      String json = "{" + text.substring(starts.get(i).start(), end);
      boolean explicit = Boolean.parseBoolean(starts.get(i).group(1));
      whole(json).or(() -> salvaged(json.replace(" ", ""), explicit)).ifPresent(denials::add);
    }
    return denials;
  }

  private static Optional<Denial> whole(String json) {
    int depth = 0;
    int end = 0;
    do {
      char c = json.charAt(end++);
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    } while (depth > 0 && end < json.length());
    try {
      return DecodedMessages.read(Json.parse(json.substring(0, end)));
    } catch (InputException cutOrEdited) {
      return Optional.empty();
    }
  }

  private static Optional<Denial> salvaged(String json, boolean explicit) {
    ObjectNode message = Json.object().put("allowed", false).put("explicitDeny", explicit);
    ObjectNode context = message.putObject("context");
    find(PRINCIPAL, json).ifPresent(arn -> context.putObject("principal").put("arn", arn));
    find(RESOURCE, json).ifPresent(resource -> context.put("resource", resource));
    find(ACTION, json)
        .or(() -> find(STATEMENT_ACTION, json))
        .ifPresent(action -> context.put("action", action));
    return DecodedMessages.read(message);
  }

  private static Optional<String> find(Pattern pattern, String json) {
    Matcher match = pattern.matcher(json);
    return match.find() ? Optional.of(match.group(1)) : Optional.empty();
  }
}
