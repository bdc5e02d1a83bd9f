package io.iamend.github;

import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.fix.SpecEditor;
import io.iamend.http.Secret;
import io.iamend.http.WebClient;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.IncidentChannel;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Proposes an incident's lasting fix as a pull request, where that fix is an edit of a spec and the
 * principal has a {@code source} in the configuration.
 */
public final class GitHubChannel implements IncidentChannel {
  /** A person has said no, or the permission is no longer lacking. */
  static final Set<State> SETTLED = Set.of(State.REJECTED, State.REVERTED, State.RETIRED);

  private final WebClient client;
  private final Supplier<Secret> token;
  private final Supplier<Configuration> configuration;
  private final InstantSource clock;

  public GitHubChannel(
      Supplier<Secret> token, Supplier<Configuration> configuration, InstantSource clock) {
    this.client = new WebClient("GitHub", clock, reply -> Repository.rateLimit(reply, clock));
    this.token = token;
    this.configuration = configuration;
    this.clock = clock;
  }

  @Override
  public String name() {
    return "github";
  }

  @Override
  public String settings() {
    return token.get().reveal();
  }

  @Override
  public boolean opensPullRequests() {
    return true;
  }

  @Override
  public boolean maintains(String reference) {
    return true;
  }

  @Override
  public Receipt incidentChanged(IncidentUpdate update, Notes notes) {
    var pullRequest = new IncidentPullRequest(update, notes, this::repository);
    return new Receipt(pullRequest.bringUpToDate(isMuted(update.tracked().mutedUntil())), null);
  }

  /**
   * Opens a pull request for this finding alone, or closes it once the finding is settled. Returns
   * its address, or null while there is no call for one.
   */
  @Override
  public @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference) {
    boolean settled = SETTLED.contains(finding.state());
    String branch = Proposal.branchFor(finding.id());
    if (reference != null) {
      if (settled) {
        pullRequestsFor(finding).ifPresent(pulls -> pulls.close(branch, finding.status().detail()));
      }
      return reference;
    }
    if (settled
        || isMuted(finding.mutedUntil())
        || SpecEditor.editableFix(finding.decision()).isEmpty()) {
      return null;
    }
    String why = finding.decision().advice().why();
    var proposal = new Proposal(finding.id(), branch, why, List.of(finding.finding()));
    return pullRequestsFor(finding)
        .flatMap(
            pulls ->
                pulls
                    .repository()
                    .pullRequestFrom(branch)
                    .map(Repository.PullRequest::address)
                    .or(() -> pulls.open(proposal)))
        .orElse(null);
  }

  private Optional<PullRequests> pullRequestsFor(TrackedFinding finding) {
    return Optional.ofNullable(finding.decision().principal())
        .flatMap(PrincipalArn::parse)
        .flatMap(principal -> configuration.get().entryFor(principal))
        .map(PrincipalEntry::source)
        .map(source -> new PullRequests(repository(source), PullRequests.Written.NOTHING));
  }

  private Repository repository(PrincipalEntry.SourceFile source) {
    return new Repository(client, token.get(), source);
  }

  private boolean isMuted(@Nullable Instant until) {
    return until != null && until.isAfter(clock.instant());
  }
}
