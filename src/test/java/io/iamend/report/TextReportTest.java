package io.iamend.report;

import static io.iamend.report.Samples.finding;
import static io.iamend.report.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.triage.Finding;
import io.iamend.triage.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextReportTest {
  private final TextReport plain = new TextReport(false);

  @Test
  void aFindingSaysWhoWhatWhyThePatchTheLastingFixAndTheNextStep() {
    assertThat(plain.finding(finding(Verdict.SUGGEST, "shop", "nodes.shop")))
        .containsSubsequence(
            "SUGGEST  ec2:DescribeRegions  (inferred)",
            "Who          arn:aws:iam::111122223333:role/nodes.shop",
            "Profile      kops/node in shop",
            "Seen         3 times, from 2025-03-01 12:00:00 to 2025-03-01 12:01:00 UTC",
            "Why          It lacks the action.",
            "Note         A note.",
            "since 1.20.0",
            "\"Effect\": \"Allow\"",
            "Lasting fix  Edit the cluster.",
            "additionalPolicies",
            "Next step    Run `iamend show x`.");
  }

  @Test
  void clustersStayTogetherAndWhatNeedsAPersonComesFirst() {
    String text =
        plain.render(
            report(
                List.of(
                    finding(Verdict.AUTO, "a", "one"),
                    finding(Verdict.AUTO, "b", "two"),
                    finding(Verdict.BLOCKED, "a", "three"),
                    finding(Verdict.APPROVAL, "b", "four"))));

    assertThat(text)
        .containsSubsequence(
            "== Cluster b ==",
            "/four",
            "/two",
            "== Cluster a ==",
            "/three",
            "/one",
            "4 findings from 12 denials in 1,000 records.");
  }

  @Test
  void manyUnknownPrincipalsTakeAScreenAtMost() {
    List<Finding> strangers =
        IntStream.range(0, 500)
            .mapToObj(n -> finding(Verdict.UNKNOWN_PRINCIPAL, null, "app-" + n))
            .toList();

    String text = plain.render(report(strangers));

    assertThat(text).contains("and 480 others").doesNotContain("Why");
    assertThat(text.lines()).hasSizeLessThan(55);
    assertThat(plain.render(report(strangers.subList(0, 2)))).contains("Why");
  }

  @Test
  void anEmptyReportSaysWhatWasRead() {
    assertThat(plain.render(report(List.of()))).isEqualTo("No AWS denials in 1,000 records.\n");
  }

  @Test
  void colourAddsNothingButColour() {
    Report report =
        report(List.of(finding(Verdict.SUGGEST, "a", "one"), finding(Verdict.BLOCKED, "a", "two")));

    String colored = new TextReport(true).render(report);

    assertThat(colored).contains("\u001b[");
    assertThat(colored.replaceAll("\\e\\[[\\d;]+m", "")).isEqualTo(plain.render(report));
  }

  @Test
  void colourNeedsATerminalAndNoObjection() {
    assertThat(Terminal.wantsColor(Map.of(), true)).isTrue();
    assertThat(Terminal.wantsColor(Map.of("NO_COLOR", ""), true)).isTrue();
    assertThat(Terminal.wantsColor(Map.of(), false)).isFalse();
    assertThat(Terminal.wantsColor(Map.of("NO_COLOR", "1"), true)).isFalse();
    assertThat(Terminal.wantsColor(Map.of("TERM", "dumb"), true)).isFalse();
  }
}
