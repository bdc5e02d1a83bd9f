package io.iamend.github;

import io.iamend.fix.SpecChange;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import java.util.List;

/**
 * What one pull request proposes.
 *
 * @param subject the id of the incident or finding
 * @param summary why the change is needed, in a sentence
 * @param findings one or more of one principal, each with a lasting fix that edits its spec
 */
record Proposal(String subject, String branch, String summary, List<Finding> findings) {
  static String branchFor(String subject) {
    return "iamend/" + subject;
  }

  Decision first() {
    return findings.get(0).decision();
  }

  List<String> findingIds() {
    return findings.stream().map(Finding::id).toList();
  }

  /** The edits for these of its findings. */
  List<SpecChange> changesFor(List<String> ids) {
    return SpecChange.combined(
        findings.stream()
            .filter(finding -> ids.contains(finding.id()))
            .flatMap(finding -> SpecChange.of(finding.decision()).stream())
            .toList());
  }
}
