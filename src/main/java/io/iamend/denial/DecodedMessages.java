package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Arn;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what sts:DecodeAuthorizationMessage makes of EC2's encoded message. */
public final class DecodedMessages {
  private DecodedMessages() {}

  /**
   * The denial in a decoded message, bare or as the AWS CLI prints it; nothing for other JSON or an
   * allowed call. An implicit deny stays unstated: an SCP or boundary with no Allow reads the same.
   *
   * @throws InputException if the CLI's wrapper holds broken JSON
   */
  public static Optional<Denial> read(JsonNode node) {
    JsonNode wrapped = node.path("DecodedMessage");
    JsonNode decoded = wrapped.isMissingNode() ? node : wrapped;
    if (decoded.isTextual()) {
      decoded = Json.parse(decoded.asText());
    }
    if (!decoded.path("allowed").asText().equals("false") || !decoded.has("context")) {
      return Optional.empty();
    }
    JsonNode request = decoded.path("context");
    String resource = Resources.whole(Json.text(request, "resource"));
    boolean explicit = decoded.path("explicitDeny").asBoolean();
    var keys = new ContextKeys();
    for (JsonNode condition : request.path("conditions").path("items")) {
      List<String> values = new ArrayList<>();
      condition
          .path("values")
          .path("items")
          .forEach(item -> values.add(item.path("value").asText()));
      keys.put(condition.path("key").asText(), values);
    }
    return Optional.of(
        new Denial(
            caller(request.path("principal")),
            action(request.path("action").asText(), resource),
            resource,
            explicit ? Cause.EXPLICIT_DENY : Cause.UNSTATED,
            keys.toContext(),
            explicit ? denyingStatement(decoded) : null,
            null,
            Hints.NONE,
            Denial.Occurrence.UNKNOWN));
  }

  /**
   * The denial with what its decoded message adds. It is unchanged where the text is no decoded
   * denial, or another principal's: whoever wrote the error could have pasted any blob into it.
   */
  public static Denial enrich(Denial denial, String decodedJson) {
    Denial decoded;
    try {
      decoded = read(Json.parse(decodedJson)).orElse(null);
    } catch (InputException e) {
      return denial;
    }
    if (decoded == null || Callers.differ(denial.caller(), decoded.caller())) {
      return denial;
    }
    var keys = new ContextKeys();
    decoded.context().keys().forEach(keys::put);
    boolean sameAction =
        decoded.action() == null || decoded.action().equalsIgnoreCase(denial.action());
    if (sameAction) {
      denial.context().keys().forEach(keys::put);
    }
    boolean stated =
        denial.cause() != Cause.UNSTATED
            && !(denial.cause() == Cause.MISSING_ALLOW
                && (!sameAction || decoded.cause() != Cause.UNSTATED));
    Hints hints = denial.hints();
    return new Denial(
        denial.caller() instanceof Caller.Unnamed && !decoded.caller().equals(Callers.NOBODY)
            ? decoded.caller()
            : denial.caller(),
        sameAction ? denial.action() : decoded.action(),
        decoded.resource() == null && sameAction ? denial.resource() : decoded.resource(),
        stated ? denial.cause() : decoded.cause(),
        keys.toContext(),
        denial.blockingPolicy() == null ? decoded.blockingPolicy() : denial.blockingPolicy(),
        null,
        new Hints(
            hints.profile(),
            hints.cluster(),
            hints.evidence(),
            hints.actionInferred() && decoded.action() == null),
        denial.occurrence(),
        denial.details());
  }

  private static Caller caller(JsonNode principal) {
    Caller caller = Callers.fromArn(principal.path("arn").asText());
    return caller instanceof Caller.Iam iam
        ? new Caller.Iam(
            iam.arn(),
            iam.pathKnown(),
            Callers.uniqueId(Json.text(principal, "id")),
            iam.credentials())
        : caller;
  }

  /** Newer messages leave the service out of the action. */
  private static @Nullable String action(String name, @Nullable String resource) {
    if (name.contains(":")) {
      return Actions.normalize(name);
    }
    String service =
        Optional.ofNullable(resource).flatMap(Arn::parse).map(Arn::service).orElse("ec2");
    return Actions.normalize(service + ":" + name);
  }

  private static @Nullable String denyingStatement(JsonNode decoded) {
    for (JsonNode statement : decoded.path("matchedStatements").path("items")) {
      String id = Json.text(statement, "statementId");
      if (id != null && statement.path("effect").asText().equalsIgnoreCase("deny")) {
        return Bounds.shorten("statement " + id, Bounds.NAME);
      }
    }
    return null;
  }
}
