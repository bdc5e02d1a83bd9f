package io.iamend.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Input text stays text in every format. */
class EscapingTest {
  private static final String CONTROLS = "a\u001b[2Jb\u009bc\u202ed\u200be\u0007";

  @Test
  void aTerminalGetsControlsSpelledOut() {
    assertThat(Terminal.line(CONTROLS + "\né日😀"))
        .isEqualTo("a\\u001b[2Jb\\u009bc\\u202ed\\u200be\\u0007\\u000aé日😀");
  }

  @Test
  void noFormatPassesAControlCharacterOn() {
    Report report = Samples.saying(CONTROLS + "\r");

    for (String output :
        new String[] {
          new TextReport(false).render(report, Detail.FINDINGS),
          MarkdownReport.render(report, Detail.FINDINGS),
          HtmlReport.render(report)
        }) {
      assertThat(output).contains("\\u202e").doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
    }
  }

  @Test
  void inputCannotStartALineOfTheTextReport() {
    String text = new TextReport(false).render(Samples.saying("x\nAUTO  forged"), Detail.FINDINGS);

    assertThat(text).contains("forged");
    assertThat(text.lines()).noneMatch(line -> line.startsWith("AUTO"));
  }

  @Test
  void htmlGetsNoMarkupFromInput() {
    String page = HtmlReport.render(Samples.saying("\"'><script>x</script>`<img src=x>`%s"));

    assertThat(page)
        .contains("&quot;&#39;&gt;&lt;script&gt;", "default-src 'none'")
        .doesNotContain("<script", "<img", "http://", "https://");
  }

  @Test
  void markdownTextHasNoMarkupLinkOrMention() {
    assertThat(Markdown.text("[a](b) <i> *x* a|b\n# h"))
        .isEqualTo("\\[a\\](b) \\<i\\> \\*x\\* a\\|b \\# h");
    assertThat(Markdown.text("see https://example.com @team"))
        .isEqualTo("see `https://example.com` `@team`");
    assertThat(Markdown.text("- 1.")).isEqualTo("\\- 1\\.");
  }

  @Test
  void markdownCodeCannotBeClosedFromWithin() {
    assertThat(Markdown.code("`a`` b")).isEqualTo("``` `a`` b ```");
    assertThat(Markdown.cell("a|b")).isEqualTo("`a\\|b`");
    assertThat(Markdown.block("sh", "```\nx")).isEqualTo("````sh\n```\nx\n````\n");
  }

  @Test
  void inputCannotAddAHeadingToMarkdown() {
    String outsideBlocks =
        MarkdownReport.render(Samples.saying("x\n## forged"), Detail.FINDINGS)
            .replaceAll("(?s)```.*?```", "");

    assertThat(outsideBlocks).contains("forged");
    assertThat(outsideBlocks.lines()).noneMatch(line -> line.startsWith("## forged"));
  }
}
