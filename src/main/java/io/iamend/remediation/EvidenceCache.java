package io.iamend.remediation;

import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.DecodedMessages;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.triage.Evidence;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps triage's calls to IAM and STS in proportion to principals, and not to events. */
final class EvidenceCache {
  private static final Duration KEPT = Duration.ofMinutes(1);
  private static final int LARGEST = 500;
  private static final int DECODES_PER_PRINCIPAL = 5;

  private record Entry(
      Evidence evidence, Instant readAt, long batch, Map<String, Optional<String>> decoded) {}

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

  Evidence about(Denial denial) {
    return denial.caller() instanceof Caller.Iam caller ? entry(caller).evidence() : Evidence.NONE;
  }

  /** Forgets what was read for an earlier batch, and says whether there was any such thing. */
  boolean dropIfOld(Denial denial) {
    if (denial.caller() instanceof Caller.Iam caller && entry(caller).batch() != batch) {
      entries.remove(key(caller));
      return true;
    }
    return false;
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
    return entries.computeIfAbsent(
        key(caller), key -> new Entry(read(caller.arn()), ports.now(), batch, new HashMap<>()));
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
