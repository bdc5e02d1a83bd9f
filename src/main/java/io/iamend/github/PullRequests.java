package io.iamend.github;

import io.iamend.github.Repository.PullRequest;
import io.iamend.http.ServiceException;
import java.util.List;
import java.util.Optional;

/**
 * Opens, updates and closes pull requests. Every step looks before it acts, so GitHub itself
 * records how far an earlier attempt got, and a lost answer repeats nothing.
 */
record PullRequests(Repository repository, Written written) {
  /** The versions of the file that iamend has committed to the branch, by their hashes. */
  interface Written {
    /** For a branch that only ever takes one commit. */
    Written NOTHING =
        new Written() {
          @Override
          public boolean contains(String hash) {
            return false;
          }

          @Override
          public void add(String hash) {}
        };

    boolean contains(String hash);

    /** Called before the commit is made. */
    void add(String hash);
  }

  /** The new pull request's address; empty where the base branch already allows it all. */
  Optional<String> open(Proposal proposal) {
    String base = repository.baseBranch();
    String tip = repository.tipOf(base);
    FileChange change = FileChange.at(tip, repository, proposal.changesFor(proposal.findingIds()));
    if (!change.changesAnything()) {
      return Optional.empty();
    }
    if (repository.createBranch(proposal.branch(), tip)) {
      commit(proposal, change.before(), change);
    } else {
      // Anyone who can push can foresee the branch's name. Their commits must not go out under a
      // description that vouches for them.
      change =
          rewrite(proposal, tip)
              .orElseThrow(
                  () ->
                      new ServiceException(
                          ServiceException.Kind.PERMANENT,
                          "%s: branch %s holds something other than this fix; delete the branch"
                              .formatted(repository.source().repository(), proposal.branch())));
    }
    return Optional.of(
        repository.openPullRequest(
            proposal.branch(),
            base,
            PullRequestText.title(proposal),
            PullRequestText.body(proposal, repository.source().path(), change, List.of())));
  }

  /**
   * Makes an open pull request hold the proposal. Where somebody else has committed to its branch,
   * their work stays, and only the findings in {@code added} are merged on top of it.
   */
  void update(PullRequest pull, Proposal proposal, List<String> added) {
    String base = repository.tipOf(repository.baseBranch());
    Optional<FileChange> rewritten = rewrite(proposal, base);
    if (rewritten.isEmpty()) {
      String tip = repository.tipOf(proposal.branch());
      FileChange more = FileChange.at(tip, repository, proposal.changesFor(added));
      if (more.changesAnything()) {
        repository.commit(
            proposal.branch(),
            more.before(),
            more.bytes(),
            PullRequestText.commitMessage(proposal));
      }
    }
    FileChange described =
        rewritten.orElseGet(
            () -> FileChange.at(base, repository, proposal.changesFor(proposal.findingIds())));
    List<String> warnings =
        rewritten.isEmpty() ? List.of(PullRequestText.OTHERS_COMMITS) : List.of();
    repository.setDescription(
        pull,
        PullRequestText.title(proposal),
        PullRequestText.body(proposal, repository.source().path(), described, warnings));
  }

  /** Closes the branch's pull request with a comment, if it is open. */
  void close(String branch, String reason) {
    Optional<PullRequest> open = repository.pullRequestFrom(branch).filter(PullRequest::open);
    if (open.isPresent()) {
      String comment = PullRequestText.closingComment(reason);
      if (!repository.comments(open.get()).contains(comment)) {
        repository.comment(open.get(), comment);
      }
      repository.close(open.get());
    }
  }

  /** Puts the proposal on its existing branch. Empty where that holds anyone else's changes. */
  private Optional<FileChange> rewrite(Proposal proposal, String base) {
    String tip = repository.tipOf(proposal.branch());
    Repository.Comparison comparison = repository.compare(base, tip);
    FileChange change =
        FileChange.at(
            comparison.mergeBase(), repository, proposal.changesFor(proposal.findingIds()));
    if (comparison.files().isEmpty()) {
      commit(proposal, change.before(), change);
      return Optional.of(change);
    }
    if (!comparison.files().equals(List.of(repository.source().path()))) {
      return Optional.empty();
    }
    Repository.Contents current = repository.contentsAt(tip);
    String hash = FileChange.hash(current.bytes());
    if (!hash.equals(FileChange.hash(change.bytes()))) {
      if (!written.contains(hash)) {
        return Optional.empty();
      }
      commit(proposal, current, change);
    }
    return Optional.of(change);
  }

  private void commit(Proposal proposal, Repository.Contents replaced, FileChange change) {
    written.add(FileChange.hash(change.bytes()));
    repository.commit(
        proposal.branch(), replaced, change.bytes(), PullRequestText.commitMessage(proposal));
  }
}
