package io.iamend.github;

import static io.iamend.report.Markdown.code;
import static io.iamend.report.Markdown.text;

import io.iamend.fix.SpecEdit;
import io.iamend.fix.SpecEditor;
import io.iamend.policy.PolicyJson;
import io.iamend.report.Markdown;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Patch;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a pull request says. Text from an event cannot mention, link or close anything. */
final class PullRequestText {
  static final String OTHERS_COMMITS =
      "Somebody else has committed to this branch, so its diff can differ from this description.";

  private static final int NAME_LIMIT = 80;
  private static final int RESOURCE_LIMIT = 200;

  /** GitHub takes 65,536 characters in a description, so only this many are listed. */
  private static final int MOST_FINDINGS = 20;

  private PullRequestText() {}

  static String title(Proposal proposal) {
    Decision decision = proposal.first();
    String principal = Objects.toString(decision.principal(), "");
    int more = proposal.findings().size() - 1;
    return "Allow %s%s for %s"
        .formatted(
            name(decision.action()),
            more == 0 ? "" : " and " + more + " more",
            name(principal.substring(principal.lastIndexOf('/') + 1)));
  }

  static String commitMessage(Proposal proposal) {
    return title(proposal) + "\n\nThe lasting fix for `iamend show " + proposal.subject() + "`.";
  }

  static String body(Proposal proposal, String path, FileChange change, List<String> moreWarnings) {
    Decision decision = proposal.first();
    Stream<String> ofEdits = change.edits().stream().flatMap(edit -> edit.warnings().stream());
    return warnings(Stream.concat(moreWarnings.stream(), ofEdits).distinct().toList())
        + text(proposal.summary())
        + "\n\n"
        + fact("Principal", decision.principal())
        + fact("Profile", decision.profile())
        + fact("Cluster", decision.cluster())
        + proposal.findings().stream()
            .limit(MOST_FINDINGS)
            .map(PullRequestText::denial)
            .collect(Collectors.joining())
        + change.edits().stream()
            .filter(SpecEdit::changed)
            .map(edit -> addition(edit, path))
            .collect(Collectors.joining())
        + "\nAfter merging, run %s.\n\n".formatted(code(SpecEditor.applyCommand(decision, path)))
        + "To decline, close this pull request, and iamend will not propose it again. It is the"
        + " lasting fix for %s.\n".formatted(code("iamend show " + proposal.subject()));
  }

  static String closingComment(String reason) {
    return "iamend is closing this pull request. " + text(reason);
  }

  private static String denial(Finding finding) {
    Patch patch = Objects.requireNonNull(finding.decision().patch());
    return fact("Denied action", finding.decision().action())
        + Stream.concat(
                finding.resources().stream().map(resource -> fact("Denied on", resource)),
                Stream.of(
                    fact("In upstream since", patch.since()),
                    fact("Upstream source", patch.source())))
            .filter(line -> !line.isEmpty())
            .map(line -> "  " + line)
            .collect(Collectors.joining());
  }

  private static String addition(SpecEdit edit, String path) {
    return "\nThis adds to %s in %s:\n\n".formatted(code(edit.location()), code(path))
        + Markdown.block("json", Json.pretty(PolicyJson.writeStatements(edit.added())));
  }

  // Warnings come first, because only the reviewer stands between this change and a grant.
  private static String warnings(List<String> warnings) {
    return warnings.isEmpty()
        ? ""
        : warnings.stream()
            .map(warning -> "> - " + text(warning) + "\n")
            .collect(Collectors.joining("", "> [!WARNING]\n> **Check before merging**\n", "\n"));
  }

  private static String fact(String label, @Nullable String value) {
    if (value == null || value.isEmpty()) {
      return "";
    }
    String shown =
        value.length() > RESOURCE_LIMIT ? value.substring(0, RESOURCE_LIMIT) + "…" : value;
    return "- " + label + ": " + code(shown) + "\n";
  }

  // Titles and commit messages have no escapes, and GitHub acts on @name, #1 and [skip ci] in them.
  private static String name(@Nullable String text) {
    String safe = Objects.toString(text, "").replaceAll("[^A-Za-z0-9:.-]", "_");
    return safe.substring(0, Math.min(safe.length(), NAME_LIMIT));
  }
}
