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
import org.jspecify.annotations.Nullable;

/** What a pull request says. Text from an event cannot mention, link or close anything. */
final class PullRequestText {
  private static final int NAME_LIMIT = 80;
  private static final int RESOURCE_LIMIT = 500;

  private PullRequestText() {}

  static String title(Finding finding) {
    Decision decision = finding.decision();
    String principal = Objects.toString(decision.principal(), "");
    return "Allow %s for %s"
        .formatted(
            name(decision.action()), name(principal.substring(principal.lastIndexOf('/') + 1)));
  }

  static String commitMessage(Finding finding) {
    return title(finding) + "\n\nThe lasting fix for iamend finding " + finding.id() + ".";
  }

  static String body(Finding finding, String path, SpecEdit edit) {
    Decision decision = finding.decision();
    Patch patch = Objects.requireNonNull(decision.patch());
    return warnings(edit.warnings())
        + text(decision.advice().why())
        + "\n\n"
        + fact("Principal", decision.principal())
        + fact("Profile", decision.profile())
        + fact("Cluster", decision.cluster())
        + fact("Denied action", decision.action())
        + finding.resources().stream()
            .map(resource -> fact("Denied on", resource))
            .collect(Collectors.joining())
        + fact("In upstream since", patch.since())
        + fact("Upstream source", patch.source())
        + "\nThis adds to %s in %s:\n\n".formatted(code(edit.location()), code(path))
        + Markdown.block("json", Json.pretty(PolicyJson.writeStatements(edit.added())))
        + "\nAfter merging, run %s.\n\n".formatted(code(SpecEditor.applyCommand(decision, path)))
        + "To decline, close this pull request: iamend opens no other for finding %s.\n"
            .formatted(code(finding.id()));
  }

  // First in the body, because a reviewer's merge is all that stands between it and a grant.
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
