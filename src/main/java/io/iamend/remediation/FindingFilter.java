package io.iamend.remediation;

import io.iamend.text.Internal;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which findings a listing asks for. An empty set admits everything.
 *
 * @param closedSince leaves out the findings that were closed before it; null for none
 */
@Internal
public record FindingFilter(
    Set<State> states, Set<String> clusters, Set<String> accounts, @Nullable Instant closedSince) {
  /** The findings that are open or granted, and none that is closed. */
  public static final FindingFilter NOT_CLOSED =
      new FindingFilter(
          Stream.of(State.values()).filter(s -> !CaseIndex.isClosed(s)).collect(Collectors.toSet()),
          Set.of(),
          Set.of(),
          null);

  public FindingFilter {
    states = Set.copyOf(states);
    clusters = Set.copyOf(clusters);
    accounts = Set.copyOf(accounts);
  }

  /** Whether it asks for particular findings, and not only for a period. */
  public boolean isSelective() {
    return !(states.isEmpty() && clusters.isEmpty() && accounts.isEmpty());
  }

  FindingFilter withClosedSince(@Nullable Instant time) {
    return new FindingFilter(states, clusters, accounts, time);
  }

  boolean admits(State state) {
    return states.isEmpty() || states.contains(state);
  }

  boolean admits(CaseIndex.Row row) {
    return (states.isEmpty() || states.stream().anyMatch(s -> s.code().equals(row.state())))
        && admits(row.account(), row.cluster());
  }

  boolean admits(TrackedFinding finding, Instant changedAt) {
    return admits(finding.state())
        && admits(finding.account(), finding.decision().cluster())
        && !(closedSince != null
            && CaseIndex.isClosed(finding.state())
            && changedAt.isBefore(closedSince));
  }

  private boolean admits(String account, @Nullable String cluster) {
    return (accounts.isEmpty() || accounts.contains(account))
        && (clusters.isEmpty() || (cluster != null && clusters.contains(cluster)));
  }
}
