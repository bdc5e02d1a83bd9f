package io.iamend.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.config.PrincipalEntry;
import io.iamend.config.PrincipalEntry.SourceFile;
import io.iamend.fix.SpecEditor;
import io.iamend.github.Repository.PullRequest;
import io.iamend.remediation.IncidentChannel.Notes;
import io.iamend.remediation.IncidentUpdate;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.TrackedIncident;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import io.iamend.triage.DiagnosisCode;
import io.iamend.triage.Finding;
import io.iamend.triage.LastingFix;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an incident's one pull request in step with it.
 *
 * <p>Only a {@code missing-permission} incident gets one, and a principal has only one such
 * incident with a patch, so it has at most one open pull request. Once a person has merged or
 * closed it, its findings are never proposed again. A later finding then gets a new pull request,
 * from the next numbered branch.
 */
final class IncidentPullRequest implements PullRequests.Written {
  /** Marks that the current branch may exist. */
  private static final String STARTED = "started";

  /** The findings in the current pull request. */
  private static final String PROPOSED = "proposed";

  /** The findings of pull requests that a person has merged or closed. */
  private static final String DECIDED = "decided";

  private static final String WRITTEN = "written";
  private static final String ADDRESS = "address";
  private static final String IN_STEP_WITH = "inStepWith";

  private final IncidentUpdate update;
  private final TrackedIncident tracked;
  private final Notes stored;
  private final ObjectNode notes;
  private final Function<SourceFile, Repository> repositories;

  IncidentPullRequest(
      IncidentUpdate update, Notes stored, Function<SourceFile, Repository> repositories) {
    this.update = update;
    this.tracked = update.tracked();
    this.stored = stored;
    this.notes = stored.json();
    this.repositories = repositories;
  }

  /** Returns the address of the incident's latest pull request, if it has had one. */
  @Nullable String bringUpToDate(boolean muted) {
    List<Finding> wanted = wanted();
    boolean started = notes.has(STARTED);
    if (!started && (wanted.isEmpty() || muted)) {
      notes.remove(tracked.isEnded() ? List.of(IN_STEP_WITH) : List.of(IN_STEP_WITH, ADDRESS));
      return Json.text(notes, ADDRESS);
    }
    SourceFile source = update.entry().map(PrincipalEntry::source).orElse(null);
    String state = Sha256.hex(source + " " + wanted.stream().map(Finding::id).toList());
    if (source != null && !state.equals(notes.path(IN_STEP_WITH).asText())) {
      var pulls = new PullRequests(repositories.apply(source), this);
      if (wanted.isEmpty()) {
        pulls.close(branch(), whyUnwanted());
        moveToNextBranch();
      } else {
        propose(pulls, wanted);
      }
      notes.put(IN_STEP_WITH, state);
    }
    return Json.text(notes, ADDRESS);
  }

  /** The findings whose statements belong in the spec. An expired grant still needs them. */
  private List<Finding> wanted() {
    LastingFix fix = tracked.incident().lastingFix();
    if (tracked.incident().diagnosis() != DiagnosisCode.MISSING_PERMISSION
        || fix == null
        || !fix.kind().isSpecEdit()
        || GitHubChannel.SETTLED.contains(tracked.state())) {
      return List.of();
    }
    return tracked.members().stream()
        .filter(member -> !GitHubChannel.SETTLED.contains(member.state()))
        .filter(member -> SpecEditor.editableFix(member.decision()).isPresent())
        .map(TrackedFinding::finding)
        .toList();
  }

  private String whyUnwanted() {
    return GitHubChannel.SETTLED.contains(tracked.state())
        ? tracked.status().detail()
        : "The lasting fix is no longer an edit of this file.";
  }

  private void propose(PullRequests pulls, List<Finding> wanted) {
    var own = update.findingReferences();
    if (!notes.has(STARTED) && wanted.stream().allMatch(one -> own.containsKey(one.id()))) {
      // An earlier release opened one for each of these findings, and they still stand.
      notes.put(ADDRESS, own.get(wanted.get(0).id()));
      return;
    }
    Optional<PullRequest> current = pulls.repository().pullRequestFrom(branch());
    while (current.isPresent() && !current.get().open()) {
      Json.strings(notes.path(PROPOSED)).forEach(notes.withArrayProperty(DECIDED)::add);
      moveToNextBranch();
      current = pulls.repository().pullRequestFrom(branch());
    }
    List<String> superseded = openOfEarlierReleases(pulls.repository(), wanted);
    List<String> decided = Json.strings(notes.path(DECIDED));
    List<Finding> findings = wanted.stream().filter(one -> !decided.contains(one.id())).toList();
    if (findings.isEmpty()) {
      pulls.close(branch(), "Nothing in it is needed any longer.");
      return;
    }
    var proposal = new Proposal(tracked.id(), branch(), tracked.incident().summary(), findings);
    if (current.isPresent()) {
      List<String> added = new ArrayList<>(proposal.findingIds());
      added.removeAll(Json.strings(notes.path(PROPOSED)));
      pulls.update(current.get(), proposal, added);
    }
    notes.set(PROPOSED, Json.array(proposal.findingIds()));
    Optional<String> address = current.map(PullRequest::address).or(() -> pulls.open(proposal));
    notes.put(ADDRESS, address.orElse(null));
    if (address.isPresent()) {
      notes.put(STARTED, true);
      superseded.forEach(
          old ->
              pulls.close(
                  old,
                  "Its statements are now in one pull request for the whole incident, from the branch "
                      + branch()
                      + "."));
    }
  }

  /** The branches of findings' own open pull requests. A closed one counts as decided. */
  private List<String> openOfEarlierReleases(Repository repository, List<Finding> wanted) {
    List<String> open = new ArrayList<>();
    List<String> proposed = Json.strings(notes.path(PROPOSED));
    for (Finding finding : wanted) {
      if (update.findingReferences().containsKey(finding.id())) {
        String own = Proposal.branchFor(finding.id());
        if (repository.pullRequestFrom(own).filter(PullRequest::open).isPresent()) {
          open.add(own);
        } else if (!proposed.contains(finding.id())) {
          notes.withArrayProperty(DECIDED).add(finding.id());
        }
      }
    }
    return open;
  }

  private String branch() {
    int number = notes.path("number").asInt(1);
    return Proposal.branchFor(tracked.id()) + (number == 1 ? "" : "-" + number);
  }

  private void moveToNextBranch() {
    notes.put("number", notes.path("number").asInt(1) + 1);
    notes.remove(List.of(STARTED, PROPOSED, WRITTEN));
  }

  @Override
  public boolean contains(String hash) {
    return Json.strings(notes.path(WRITTEN)).contains(hash);
  }

  @Override
  public void add(String hash) {
    if (!contains(hash)) {
      notes.put(STARTED, true).withArrayProperty(WRITTEN).add(hash);
      stored.save();
    }
  }
}
