package io.iamend.report;

import io.iamend.denial.Cause;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.triage.Decision;
import io.iamend.triage.DiagnosisCode;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Findings made without a catalog, so that these tests are about the layout alone. */
final class Samples {
  static final Instant NOON = Instant.parse("2025-03-01T12:00:00Z");

  private Samples() {}

  static Finding finding(Verdict verdict, @Nullable String cluster, String name) {
    boolean known = verdict != Verdict.UNKNOWN_PRINCIPAL;
    var decision =
        new Decision(
            "arn:aws:iam::111122223333:role/" + name,
            known ? "kops/node" : null,
            cluster,
            "ec2:DescribeRegions",
            Cause.MISSING_ALLOW,
            verdict,
            "a-reason",
            verdict.hasPatch() ? patch("*", "spec:\n  additionalPolicies: {}") : null,
            null,
            true,
            new Decision.Advice(
                "It lacks the action.", "Run `iamend show x`.", List.of("A note."), List.of()));
    return new Finding(decision, 3, List.of("*"), NOON, NOON.plusSeconds(60));
  }

  /** A report with the text in every field that input can reach. */
  static Report saying(String text) {
    var decision =
        new Decision(
            text,
            text,
            text,
            text,
            Cause.MISSING_ALLOW,
            Verdict.APPROVAL,
            "a-reason",
            patch(text, text),
            text,
            false,
            new Decision.Advice(text, text, List.of(text), List.of(text)));
    var entry = Report.Entry.of(new Finding(decision, 1, List.of(text), NOON, NOON));
    Stream<Report.Entry> strangers = Stream.of(1, 2, 3, 4, 5, 6).map(n -> stranger(text + n));
    return new Report(
        Stream.concat(Stream.of(entry), strangers).toList(),
        new Report.Summary(9, 7, 1),
        List.of(text),
        List.of(incident(entry.finding(), text)));
  }

  private static Incident incident(Finding finding, String text) {
    Patch patch = patch(text, text);
    var offer = new Incident.Offer(patch.document(), Verdict.APPROVAL, text);
    return new Incident(
        "inc-0",
        text,
        text,
        text,
        DiagnosisCode.OUTDATED_POLICY,
        Verdict.APPROVAL,
        text,
        text,
        List.of(text, "Less likely, " + text),
        List.of(finding.id()),
        offer,
        offer,
        List.of(new Incident.ListedPermission(text, text, true, true)),
        new LastingFix(LastingFix.Kind.RERUN_TOOL, null, text, text, List.of()),
        text);
  }

  static Report report(List<Finding> findings) {
    return new Report(
        findings.stream().map(Report.Entry::of).toList(),
        new Report.Summary(1_000, 3L * findings.size(), 0),
        List.of());
  }

  private static Report.Entry stranger(String text) {
    var advice = new Decision.Advice("", "", List.of(), List.of());
    var decision =
        new Decision(
            text, null, null, text, Cause.SCP, Verdict.BLOCKED, "scp", null, null, false, advice);
    return Report.Entry.of(new Finding(decision, 1, List.of(), null, null));
  }

  private static Patch patch(String resource, String fix) {
    Statement allow = Statement.allow(List.of("ec2:DescribeRegions"), List.of(resource), List.of());
    return new Patch(
        new PolicyDocument(List.of(allow)),
        new LastingFix(
            LastingFix.Kind.KOPS_ADDITIONAL_POLICIES, "node", fix, "Edit the cluster.", List.of()),
        "1.20.0",
        "iam_builder.go");
  }
}
