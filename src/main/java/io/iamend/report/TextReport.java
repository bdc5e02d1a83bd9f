package io.iamend.report;

import static java.util.stream.Collectors.joining;

import io.iamend.report.Outline.Unrecognised;
import io.iamend.report.Part.Code;
import io.iamend.report.Part.Fact;
import io.iamend.report.Part.Permissions;
import io.iamend.text.Internal;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Incidents and findings for a terminal. Every result ends with a line feed. */
public final class TextReport {
  private static final int WIDTH = 100;
  private static final int LABEL_WIDTH = 13;
  private static final String MARGIN = " ".repeat(2 + LABEL_WIDTH);
  private static final int UNRECOGNISED_LISTED = 20;

  // These keep one incident within about a screen, unless the full report is asked for.
  private static final int PERMISSIONS_LISTED = 20;
  private static final int LONGEST_BLOCK = 30;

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
    return render(report, Detail.INCIDENTS);
  }

  @Internal
  public String render(Report report, Detail detail) {
    Outline outline = Outline.of(report);
    var out = new StringBuilder();
    for (Outline.Section section : outline.sections()) {
      out.append(heading(section.title()));
      for (IncidentView view : section.incidents()) {
        out.append(incident(view, detail)).append('\n');
        if (detail == Detail.FINDINGS) {
          view.entries().forEach(entry -> out.append(finding(entry.finding())).append('\n'));
        }
      }
      section.ungrouped().forEach(entry -> out.append(finding(entry.finding())).append('\n'));
    }
    if (!outline.unrecognised().isEmpty()) {
      out.append(heading(Outline.UNRECOGNISED_TITLE)).append(unrecognised(outline.unrecognised()));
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
    if (detail == Detail.INCIDENTS && !report.incidents().isEmpty()) {
      out.append(paint(DIM, "Add --full to see each finding.")).append('\n');
    }
    return out.toString();
  }

  private String incident(IncidentView view, Detail detail) {
    Incident incident = view.incident();
    List<Part> parts = new ArrayList<>(view.parts());
    String command = incident.unblockCommand();
    if (detail == Detail.FINDINGS && command != null) {
      parts.add(new Code("Unblock now", "Run this as an IAM administrator.", "sh", command));
    }
    return title(incident.verdict(), view.title(), view.inferred(), incident.id())
        + draw(parts, detail);
  }

  private String permissions(List<ListedPermission> all, Detail detail) {
    int shown = detail == Detail.FINDINGS ? all.size() : Math.min(PERMISSIONS_LISTED, all.size());
    var out = new StringBuilder();
    for (ListedPermission one : all.subList(0, shown)) {
      String marks = Permissions.marks(one);
      String line =
          Terminal.line(one.action())
              + (marks.isEmpty()
                  ? ""
                  : " " + paint(one.sensitive() ? "33" : DIM, "(" + marks + ")"))
              + (one.why().isEmpty() ? "" : ": " + Terminal.line(one.why()));
      out.append(row(out.isEmpty() ? "Permissions" : "", line));
    }
    return shown == all.size()
        ? out.toString()
        : out + row("", "and " + (all.size() - shown) + " more");
  }

  private String title(Verdict verdict, String subject, boolean inferred, String id) {
    return "%s  %s%s  %s\n"
        .formatted(
            paint(style(verdict), verdict.code().toUpperCase(Locale.ROOT)),
            paint(BOLD, Terminal.line(subject)),
            inferred ? "  " + paint("33", "(inferred)") : "",
            paint(DIM, "id " + id));
  }

  private String draw(List<Part> parts, Detail detail) {
    var out = new StringBuilder();
    String previous = "";
    for (Part part : parts) {
      if (part instanceof Fact fact) {
        String label = fact.literal() && fact.label().equals(previous) ? "" : fact.label();
        out.append(row(label, fact.literal() ? Terminal.line(fact.value()) : prose(fact.value())));
        previous = fact.label();
      } else if (part instanceof Code code) {
        out.append(row(code.label(), prose(code.prose()))).append(block(code.text(), detail));
      } else if (part instanceof Permissions list) {
        out.append(permissions(list.permissions(), detail));
      }
    }
    return out.toString();
  }

  /** One finding: who, what, why, the patch, the lasting fix and the next step. */
  public String finding(Finding finding) {
    Decision decision = finding.decision();
    return title(decision.verdict(), Wording.action(decision), decision.inferred(), finding.id())
        + draw(Wording.parts(finding), Detail.FINDINGS);
  }

  private String unrecognised(List<Unrecognised> unrecognised) {
    var out = new StringBuilder();
    for (Unrecognised principal :
        unrecognised.subList(0, Math.min(UNRECOGNISED_LISTED, unrecognised.size()))) {
      String detail = Terminal.line(principal.actions()) + " (" + principal.verdicts() + ")";
      out.append("%9s  ".formatted(Wording.number(principal.denials())))
          .append(Terminal.line(principal.principal()))
          .append("\n           ")
          .append(paint(DIM, detail))
          .append('\n');
    }
    if (unrecognised.size() > UNRECOGNISED_LISTED) {
      out.append(
          "  and " + Wording.count(unrecognised.size() - UNRECOGNISED_LISTED, "other") + "\n");
    }
    return out.append('\n').append(row("Next step", prose(Outline.UNRECOGNISED_ADVICE))) + "\n";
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

  // Half a policy could be pasted by mistake, so a long block is left out whole.
  private String block(String text, Detail detail) {
    long lines = text.lines().count();
    return detail == Detail.INCIDENTS && lines > LONGEST_BLOCK
        ? row("", paint(DIM, "It has " + lines + " lines, which --full prints."))
        : block(text);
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
