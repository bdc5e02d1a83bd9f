package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.Configuration;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialJson;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What triage saw of one finding. Triage can write anything here, so it is evidence to check.
 *
 * @param sampleDenial one denial from which the decision can be computed again
 * @param forwardedAt when triage last chose to tell the writer
 */
record Observation(Finding finding, Denial sampleDenial, String account, Instant forwardedAt) {
  private static final Duration FORWARD_EVERY = Duration.ofMinutes(1);

  /** Adds later repeats. The writer hears of news at once, and of mere repeats once a minute. */
  Observation plus(Observation repeats) {
    Finding merged = repeats.finding.plus(finding);
    boolean otherIncarnation =
        !Objects.equals(uniqueId(sampleDenial), uniqueId(repeats.sampleDenial));
    boolean replace =
        otherIncarnation
            ? !time(repeats.sampleDenial).isBefore(time(sampleDenial))
            : merged.decision().equals(repeats.finding.decision());
    boolean news =
        (otherIncarnation && replace)
            || merged.decision().verdict() != finding.decision().verdict()
            || !repeats.forwardedAt.isBefore(forwardedAt.plus(FORWARD_EVERY));
    return new Observation(
        merged,
        replace ? repeats.sampleDenial : sampleDenial,
        account,
        news ? repeats.forwardedAt : forwardedAt);
  }

  /** Whether it gets a case and an alert, and not only a count. */
  boolean deservesCase(Configuration configuration) {
    return !isUnknown(finding.decision()) || configuration.alerts().unknownPrincipals();
  }

  /** An unrecognised principal's denial can also be blocked or incomplete. */
  static boolean isUnknown(Decision decision) {
    return decision.profile() == null;
  }

  static @Nullable String uniqueId(Denial denial) {
    return denial.caller() instanceof Caller.Iam iam ? iam.uniqueId() : null;
  }

  private static Instant time(Denial denial) {
    return Objects.requireNonNullElse(denial.occurrence().time(), Instant.EPOCH);
  }

  ObjectNode toJson() {
    ObjectNode node =
        Json.object().put("account", account).put("forwardedAt", forwardedAt.toString());
    node.set("finding", FindingJson.write(finding));
    return node.set("witness", DenialJson.write(sampleDenial));
  }

  static Observation read(Store.Item item) {
    return StoredItems.read(
        item,
        node -> {
          Finding finding = FindingJson.read(node.path("finding"));
          if (!finding.id().equals(item.key().sort())) {
            throw new InputException("its content does not match its id");
          }
          return new Observation(
              finding,
              DenialJson.read(node.path("witness")),
              node.path("account").asText(),
              StoredFields.requiredInstant(node, "forwardedAt"));
        });
  }
}
