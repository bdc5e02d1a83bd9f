package io.iamend.report;

import static java.util.stream.Collectors.joining;

import io.iamend.report.Outline.Stranger;
import io.iamend.report.Wording.Fact;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Findings for a terminal. Every result ends with a line feed. */
public final class TextReport {
  private static final int WIDTH = 100;
  private static final int LABEL_WIDTH = 13;
  private static final String MARGIN = " ".repeat(2 + LABEL_WIDTH);
  private static final int STRANGERS_LISTED = 20;

  /** A word. A command in backticks counts as one, so that it can be copied whole. */
  private static final Pattern WORD = Pattern.compile("(?:`[^`]*+`|[^ ])++");

  private static final String BOLD = "1";
  private static final String DIM = "2";

  private final boolean color;

  /** A report in colour or without; see {@link Terminal#wantsColor()}. */
  public TextReport(boolean color) {
    this.color = color;
  }

  public String render(Report report) {
    Outline outline = Outline.of(report);
    var out = new StringBuilder();
    for (Outline.Section section : outline.sections()) {
      out.append(heading(section.title()));
      section.entries().forEach(entry -> out.append(finding(entry.finding())).append('\n'));
    }
    if (!outline.strangers().isEmpty()) {
      out.append(heading(Outline.STRANGERS_TITLE)).append(strangers(outline.strangers()));
    }
    if (!report.problems().isEmpty()) {
      out.append(heading("Unreadable input"));
      Wording.problems(report).forEach(line -> out.append("  " + Terminal.line(line) + "\n"));
      out.append('\n');
    }
    out.append(paint(BOLD, Wording.totals(report))).append('\n');
    if (report.entries().size() > 1) {
      Wording.tally(report).forEach((verdict, count) -> out.append(tallyLine(verdict, count)));
    }
    return out.toString();
  }

  /** One finding: who, what, why, the patch, the lasting fix and the next step. */
  public String finding(Finding finding) {
    Decision decision = finding.decision();
    var out = new StringBuilder();
    out.append(paint(style(decision.verdict()), decision.verdict().code().toUpperCase(Locale.ROOT)))
        .append("  ")
        .append(paint(BOLD, Terminal.line(Wording.action(decision))))
        .append(decision.inferred() ? "  " + paint("33", "(inferred)") : "")
        .append("  ")
        .append(paint(DIM, "id " + finding.id()))
        .append('\n');
    String previous = "";
    for (Fact fact : Wording.facts(finding)) {
      String label = fact.literal() && fact.label().equals(previous) ? "" : fact.label();
      out.append(row(label, fact.literal() ? Terminal.line(fact.value()) : prose(fact.value())));
      previous = fact.label();
    }
    Patch patch = decision.patch();
    if (patch != null) {
      out.append(row("Patch", prose(Wording.upstream(patch))))
          .append(block(Wording.json(patch)))
          .append(row("Lasting fix", prose(patch.lastingFix().instructions())))
          .append(block(patch.lastingFix().text()));
      for (LastingFix other : patch.lastingFix().alternatives()) {
        out.append(row("Or", prose(other.instructions()))).append(block(other.text()));
      }
    }
    return out.append(row("Next step", prose(decision.advice().nextStep()))).toString();
  }

  private String strangers(List<Stranger> strangers) {
    var out = new StringBuilder();
    for (Stranger stranger : strangers.subList(0, Math.min(STRANGERS_LISTED, strangers.size()))) {
      String detail = Terminal.line(stranger.actions()) + " (" + stranger.verdicts() + ")";
      out.append("%9s  ".formatted(Wording.number(stranger.denials())))
          .append(Terminal.line(stranger.principal()))
          .append("\n           ")
          .append(paint(DIM, detail))
          .append('\n');
    }
    if (strangers.size() > STRANGERS_LISTED) {
      out.append("  and " + Wording.count(strangers.size() - STRANGERS_LISTED, "other") + "\n");
    }
    return out.append('\n').append(row("Next step", prose(Outline.STRANGERS_ADVICE))) + "\n";
  }

  private String tallyLine(Verdict verdict, long count) {
    return "%7s %s: %s\n"
        .formatted(
            Wording.number(count), paint(style(verdict), verdict.code()), Wording.meaning(verdict));
  }

  private String heading(String title) {
    return paint(BOLD, "== " + Terminal.line(title) + " ==") + "\n\n";
  }

  private String row(String label, String value) {
    return "  " + paint(DIM, label) + " ".repeat(LABEL_WIDTH - label.length()) + value + "\n";
  }

  private static String block(String text) {
    return Terminal.lines(text)
        .lines()
        .map(line -> line.isEmpty() ? line : "      " + line)
        .collect(joining("\n", "\n", "\n\n"));
  }

  /** Wrapped and hung under the first line, so that no text can pose as a heading or a label. */
  private static String prose(String text) {
    return Terminal.lines(text)
        .lines()
        .flatMap(line -> wrap(line).stream())
        .collect(joining("\n" + MARGIN));
  }

  /** An indented line is a command, and stays whole. */
  private static List<String> wrap(String line) {
    if (line.startsWith(" ")) {
      return List.of(line);
    }
    List<String> lines = new ArrayList<>();
    var current = new StringBuilder();
    for (var words = WORD.matcher(line); words.find(); ) {
      String word = words.group();
      if (!current.isEmpty() && MARGIN.length() + current.length() + 1 + word.length() > WIDTH) {
        lines.add(current.toString());
        current.setLength(0);
      }
      current.append(current.isEmpty() ? "" : " ").append(word);
    }
    lines.add(current.toString());
    return lines;
  }

  private static String style(Verdict verdict) {
    return switch (verdict) {
      case AUTO -> "1;32";
      case APPROVAL -> "1;33";
      case SUGGEST -> "1;36";
      case BLOCKED -> "1;31";
      case UNEXPECTED -> "1;35";
      case UNKNOWN_PRINCIPAL, INCOMPLETE -> BOLD;
    };
  }

  private String paint(String style, String text) {
    return color && !text.isEmpty() ? "\u001b[" + style + "m" + text + "\u001b[0m" : text;
  }
}
