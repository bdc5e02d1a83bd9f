package io.iamend.github;

import io.iamend.config.PrincipalEntry.SourceFile;
import io.iamend.fix.SpecEdit;
import io.iamend.fix.SpecEditor;
import io.iamend.fix.SpecFile;
import io.iamend.http.Secret;
import io.iamend.http.ServiceException;
import io.iamend.http.WebClient;
import io.iamend.text.InputException;
import io.iamend.triage.Finding;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Opens a finding's one pull request. The branch is named for the finding and every step looks
 * before it acts, so GitHub itself records how far an earlier attempt got.
 */
final class PullRequests {
  private final WebClient client;
  private final Supplier<Secret> token;

  PullRequests(Supplier<Secret> token, InstantSource clock) {
    this.client = new WebClient("GitHub", clock, reply -> Repository.rateLimit(reply, clock));
    this.token = token;
  }

  /** The pull request's address; empty where the base branch already allows the patch. */
  Optional<String> open(Finding finding, SourceFile source) {
    var repository = new Repository(client, token.get(), source);
    String branch = "iamend/" + finding.id();
    Optional<String> existing = repository.pullRequestFrom(branch);
    if (existing.isPresent()) {
      return existing;
    }
    String base = repository.baseBranch();
    String tip = repository.tipOf(base);
    Change change = Change.at(tip, repository, finding);
    if (!change.edit().changed()) {
      return Optional.empty();
    }
    if (repository.createBranch(branch, tip)) {
      change.commit(repository, branch, finding);
    } else {
      change = resume(repository, branch, tip, finding);
    }
    return Optional.of(
        repository.openPullRequest(
            branch,
            base,
            PullRequestText.title(finding),
            PullRequestText.body(finding, source.path(), change.edit())));
  }

  // Anyone who can push can foresee the branch's name. Their commits must not go out under a
  // description that vouches for them.
  private static Change resume(Repository repository, String branch, String base, Finding finding) {
    String tip = repository.tipOf(branch);
    Repository.Comparison comparison = repository.compare(base, tip);
    Change change = Change.at(comparison.mergeBase(), repository, finding);
    if (comparison.files().isEmpty() && change.edit().changed()) {
      change.commit(repository, branch, finding);
    } else if (!comparison.files().equals(List.of(repository.source().path()))
        || !Arrays.equals(repository.contentsAt(tip).bytes(), change.bytes())) {
      throw new ServiceException(
          "%s: branch %s holds something other than this fix; delete the branch"
              .formatted(repository.source().repository(), branch));
    }
    return change;
  }

  private record Change(Repository.Contents before, SpecFile file, SpecEdit edit) {
    static Change at(String commit, Repository repository, Finding finding) {
      Repository.Contents before = repository.contentsAt(commit);
      try {
        SpecFile file = SpecFile.decode(before.bytes());
        return new Change(before, file, SpecEditor.merge(file.text(), finding.decision()));
      } catch (InputException e) {
        throw e.in(repository.describe());
      }
    }

    byte[] bytes() {
      return file.encode(edit.text());
    }

    void commit(Repository repository, String branch, Finding finding) {
      repository.commit(branch, before, bytes(), PullRequestText.commitMessage(finding));
    }
  }
}
