package io.iamend.remediation;

import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.DecodedMessages;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.triage.Decision;
import io.iamend.triage.Evidence;
import io.iamend.triage.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps triage's calls to IAM and STS in proportion to principals, and not to events. */
final class EvidenceCache {
  private static final Duration KEPT = Duration.ofMinutes(1);
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);
  private static final String REQUESTED = "requested ";
  private static final int REQUESTED_ROLES = 20;
  private static final int LARGEST = 500;
  private static final int CLUSTERS_PER_PRINCIPAL = 3;
  private static final int DECODES_PER_PRINCIPAL = 5;

  private record Entry(
      Evidence evidence,
      Instant readAt,
      long batch,
      Map<String, Optional<String>> decoded,
      Map<String, Denial> podIdentityClusters) {}

  private final Ports ports;
  private final Map<String, Entry> entries = new HashMap<>();
  private long batch;

  EvidenceCache(Ports ports) {
    this.ports = ports;
  }

  void startBatch() {
    batch++;
    Instant oldest = ports.now().minus(KEPT);
    entries.values().removeIf(e -> entries.size() > LARGEST || e.readAt().isBefore(oldest));
  }

  /** IAM's record of the caller, or of the role that a refused web identity asked for. */
  Evidence about(Hearing hearing, Denial denial) {
    if (denial.caller() instanceof Caller.Iam caller) {
      return entry(caller).evidence();
    }
    PrincipalArn role = denial.principalToRead();
    if (role == null || !role.account().equals(hearing.account()) || Fence.isOwn(role)) {
      return Evidence.NONE;
    }
    String key = REQUESTED + role.uniqueName();
    // A pod can ask for any role that it can name, so these reads have a limit of their own.
    boolean mayRead =
        entries.containsKey(key)
            || entries.keySet().stream().filter(k -> k.startsWith(REQUESTED)).count()
                < REQUESTED_ROLES;
    return mayRead ? entry(key, role).evidence() : Evidence.NONE;
  }

  /**
   * Forgets the principal's policies if they may be too old to open a finding with this decision,
   * and says whether it did. So a burst of new findings costs one read of the principal.
   *
   * <p>A read that came after the denial is always good. An earlier one is good if it agrees that
   * the permission is missing, and the writer reads IAM again before it offers a patch. It is not
   * good if it allows the call or found no known principal: that may have changed since.
   */
  boolean dropIfTooOld(Denial denial, Decision decision) {
    if (!(denial.caller() instanceof Caller.Iam caller)) {
      return false;
    }
    Entry entry = entry(caller);
    Instant deniedAt = denial.occurrence().time();
    if (entry.batch() == batch
        || (deniedAt != null && deniedAt.plus(CLOCK_SKEW).isBefore(entry.readAt()))
        || (!entry.evidence().equals(Evidence.NONE)
            && (decision.patch() != null || decision.verdict() == Verdict.UNEXPECTED))) {
      return false;
    }
    entries.remove(key(caller));
    return true;
  }

  /** A node's refused Pod Identity call, with what is wrong in its cluster's trust policies. */
  Denial withPodIdentityFaults(Denial denial) {
    String cluster = denial.podIdentityCluster();
    if (cluster == null || !(denial.caller() instanceof Caller.Iam caller)) {
      return denial;
    }
    // The request names the cluster, so a node could invent any number of them.
    Map<String, Denial> examined = entry(caller).podIdentityClusters();
    if (!examined.containsKey(cluster) && examined.size() < CLUSTERS_PER_PRINCIPAL) {
      examined.put(cluster, ports.directory().withPodIdentityFaults(denial));
    }
    Denial first = examined.get(cluster);
    var faults = first == null ? null : first.details().podIdentityFaults();
    return faults == null
        ? denial
        : denial.withDetails(denial.details().withPodIdentityFaults(faults));
  }

  /** The denial with EC2's encoded message decoded, where its readable part says too little. */
  Denial decoded(Denial denial) {
    String encoded = denial.encodedMessage();
    if (encoded == null
        || (denial.action() != null && denial.cause() != Cause.UNSTATED)
        || !(denial.caller() instanceof Caller.Iam caller)) {
      return denial;
    }
    Map<String, Optional<String>> decoded = entry(caller).decoded();
    String request = denial.action() + " " + denial.resource() + " " + denial.context();
    if (!decoded.containsKey(request) && decoded.size() < DECODES_PER_PRINCIPAL) {
      decoded.put(request, ports.directory().decode(caller.arn().account(), encoded));
    }
    return decoded
        .getOrDefault(request, Optional.empty())
        .map(json -> DecodedMessages.enrich(denial, json))
        .orElse(denial);
  }

  private Entry entry(Caller.Iam caller) {
    return entry(key(caller), caller.arn());
  }

  private Entry entry(String key, PrincipalArn principal) {
    return entries.computeIfAbsent(
        key,
        absent -> new Entry(read(principal), ports.now(), batch, new HashMap<>(), new HashMap<>()));
  }

  private Evidence read(PrincipalArn principal) {
    try {
      return ports.directory().read(principal).map(Evidence::of).orElse(Evidence.NONE);
    } catch (RefusedException e) {
      // The finding is still worth having, and the writer says why it cannot be applied.
      ports.telemetry().failure("account-unreadable", principal.toString(), e);
      return Evidence.NONE;
    }
  }

  private static String key(Caller.Iam caller) {
    return caller.arn() + " " + caller.uniqueId();
  }
}
