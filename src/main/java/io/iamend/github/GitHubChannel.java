package io.iamend.github;

import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.fix.SpecEditor;
import io.iamend.http.Secret;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Channel;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens a pull request for each patch whose principal has a {@code source} in the configuration.
 */
public final class GitHubChannel implements Channel {
  /** A person has said no, or the permission is no longer lacking. */
  private static final Set<State> SETTLED = Set.of(State.REJECTED, State.REVERTED, State.RETIRED);

  private final PullRequests pullRequests;
  private final Supplier<Configuration> configuration;
  private final InstantSource clock;

  public GitHubChannel(
      Supplier<Secret> token, Supplier<Configuration> configuration, InstantSource clock) {
    this.pullRequests = new PullRequests(token, clock);
    this.configuration = configuration;
    this.clock = clock;
  }

  @Override
  public String name() {
    return "github";
  }

  @Override
  public boolean opensPullRequests() {
    return true;
  }

  /** Returns the pull request's address, or null while there is no call for one. */
  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    Instant mutedUntil = finding.mutedUntil();
    if (reference != null
        || SETTLED.contains(finding.state())
        || (mutedUntil != null && mutedUntil.isAfter(clock.instant()))
        || SpecEditor.editableFix(finding.decision()).isEmpty()) {
      return reference;
    }
    return Optional.ofNullable(finding.decision().principal())
        .flatMap(PrincipalArn::parse)
        .flatMap(principal -> configuration.get().entryFor(principal))
        .map(PrincipalEntry::source)
        .flatMap(source -> pullRequests.open(finding.finding(), source))
        .orElse(null);
  }
}
