package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Coded;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a person asks of a deployed stack.
 *
 * @param target a finding's or an incident's id, or for {@code REVERT_PRINCIPAL} an ARN; empty
 *     where none applies
 * @param patchHash for an approval: the patch that the person was shown
 * @param round for an approval: the {@link TrackedFinding#round} that the person was shown
 * @param until for a mute: its end
 */
public record Command(
    Operation operation,
    String target,
    @Nullable String patchHash,
    int round,
    @Nullable Instant until) {

  /** The things that a person can ask for. */
  public enum Operation implements Coded {
    APPROVE,
    REJECT,
    REVERT,
    REVERT_PRINCIPAL,
    REVERT_ALL,
    MUTE,
    PAUSE,
    RESUME
  }

  public static Command approve(String findingId, String patchHash, int round) {
    return new Command(Operation.APPROVE, findingId, patchHash, round, null);
  }

  public static Command reject(String findingId) {
    return plain(Operation.REJECT, findingId);
  }

  public static Command revert(String findingId) {
    return plain(Operation.REVERT, findingId);
  }

  public static Command revertPrincipal(PrincipalArn principal) {
    return plain(Operation.REVERT_PRINCIPAL, principal.toString());
  }

  public static Command revertAll() {
    return plain(Operation.REVERT_ALL, "");
  }

  public static Command mute(String findingId, Instant until) {
    return new Command(Operation.MUTE, findingId, null, 0, until);
  }

  public static Command pause() {
    return plain(Operation.PAUSE, "");
  }

  public static Command resume() {
    return plain(Operation.RESUME, "");
  }

  private static Command plain(Operation operation, String target) {
    return new Command(operation, target, null, 0, null);
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("operation", operation.code())
        .put("target", target)
        .put("patchHash", patchHash)
        .put("round", round)
        .put("until", Objects.toString(until, null));
  }

  public static Command read(JsonNode node) {
    return new Command(
        Coded.parse(Operation.class, "operation", node.path("operation").asText()),
        node.path("target").asText(),
        Json.text(node, "patchHash"),
        node.path("round").asInt(),
        StoredFields.instant(node, "until"));
  }
}
