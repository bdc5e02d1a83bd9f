package io.iamend.report;

import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.report.Part.Code;
import io.iamend.report.Part.Fact;
import io.iamend.text.Json;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words that all formats share. Nothing here is escaped yet. */
final class Wording {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Most of a patch's lists hold one text, and read better on one line. */
  private static final Pattern LIST_OF_ONE = Pattern.compile("\\[\n ++(\"[^\n]*+)\n ++]");

  private Wording() {}

  /** One finding in full, in the order that a reader asks. */
  static List<Part> parts(Finding finding) {
    List<Part> parts = new ArrayList<>(facts(finding));
    Patch patch = finding.decision().patch();
    if (patch != null) {
      parts.add(new Code("Patch", upstream(patch), "json", json(patch)));
      parts.add(Code.of("Lasting fix", patch.lastingFix()));
      patch.lastingFix().alternatives().forEach(other -> parts.add(Code.of("Or", other)));
    }
    parts.add(new Fact("Next step", finding.decision().advice().nextStep(), false));
    return parts;
  }

  private static List<Fact> facts(Finding finding) {
    Decision decision = finding.decision();
    List<Fact> facts = new ArrayList<>(whoFacts(decision));
    finding.resources().forEach(resource -> facts.add(new Fact("Resource", resource, true)));
    facts.add(new Fact("Seen", seen(List.of(finding)), false));
    facts.add(new Fact("Why", decision.advice().why(), false));
    if (decision.scope() != null) {
      facts.add(new Fact("Scope", decision.scope(), true));
    }
    List<String> holders = decision.advice().holders();
    if (!holders.stream().allMatch(decision.advice().why()::contains)) {
      facts.add(new Fact("Held by", String.join(", ", holders), false));
    }
    decision.advice().notes().forEach(note -> facts.add(new Fact("Note", note, false)));
    return facts;
  }

  static List<Fact> whoFacts(Decision decision) {
    var who = new Fact("Who", who(decision), decision.principal() != null);
    String cluster = decision.cluster() == null ? "" : " in " + decision.cluster();
    return decision.profile() == null
        ? List.of(who)
        : List.of(who, new Fact("Profile", decision.profile() + cluster, false));
  }

  static String who(Decision decision) {
    return Objects.requireNonNullElse(decision.principal(), "not named in full");
  }

  static String action(Decision decision) {
    return Objects.requireNonNullElse(decision.action(), "an unnamed action");
  }

  static String meaning(Verdict verdict) {
    return switch (verdict) {
      case AUTO -> "a scope applies the patch without asking";
      case APPROVAL -> "a scope applies the patch once it is approved";
      case SUGGEST -> "there is a patch for you to apply";
      case BLOCKED -> "an Allow cannot help";
      case UNEXPECTED -> "the principal's profile does not hold this";
      case UNKNOWN_PRINCIPAL -> "not recognised as a cluster's principal";
      case INCOMPLETE -> "the input says too little";
    };
  }

  private static String upstream(Patch patch) {
    return patch.since() == null
        ? "From " + patch.source()
        : "Known upstream since " + patch.since() + " (" + patch.source() + ")";
  }

  private static String json(Patch patch) {
    String json = Json.pretty(PolicyJson.write(patch.document()));
    return LIST_OF_ONE.matcher(json).replaceAll("[$1]");
  }

  /** The policy with each statement on one line. */
  static String compactJson(PolicyDocument policy) {
    return policy.statements().stream()
        .map(statement -> "  " + Json.compact(PolicyJson.writeStatement(statement)))
        .collect(
            Collectors.joining(",\n", "{\"Version\": \"2012-10-17\", \"Statement\": [\n", "\n]}"));
  }

  static String totals(Report report) {
    Report.Summary summary = report.summary();
    String read = count(summary.records(), "record");
    String unreadable =
        summary.unreadable() == 0 ? "" : " " + number(summary.unreadable()) + " unreadable.";
    if (report.entries().isEmpty()) {
      return "No AWS denials in " + read + "." + unreadable;
    }
    return "%s%s from %s in %s.%s"
        .formatted(
            report.incidents().isEmpty() ? "" : count(report.incidents().size(), "incident") + ": ",
            count(report.entries().size(), "finding"),
            count(summary.denials(), "denial"),
            read,
            unreadable);
  }

  /** How many findings have each verdict, the most pressing first. */
  static Map<Verdict, Long> tally(Report report) {
    Map<Verdict, Long> tally = new LinkedHashMap<>();
    report.entries().forEach(e -> tally.merge(e.finding().decision().verdict(), 1L, Long::sum));
    return tally;
  }

  /** The unreadable inputs that the report names, and how many more there were. */
  static List<String> problems(Report report) {
    List<String> lines = new ArrayList<>(report.problems());
    long unnamed = report.summary().unreadable() - lines.size();
    if (!lines.isEmpty() && unnamed > 0) {
      lines.add("and " + number(unnamed) + " more");
    }
    return lines;
  }

  static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String time(Instant time) {
    return TIME.format(time);
  }

  static String seen(List<Finding> findings) {
    long count = findings.stream().mapToLong(Finding::count).sum();
    String times = count == 1 ? "once" : count(count, "time");
    List<Instant> seen =
        findings.stream()
            .flatMap(finding -> Stream.of(finding.firstSeen(), finding.lastSeen()))
            .filter(Objects::nonNull)
            .toList();
    Instant first = seen.stream().min(Comparator.naturalOrder()).orElse(null);
    Instant last = seen.stream().max(Comparator.naturalOrder()).orElse(null);
    if (first == null || last == null) {
      return times;
    }
    return first.equals(last)
        ? times + ", at " + time(first) + " UTC"
        : times + ", from " + time(first) + " to " + time(last) + " UTC";
  }
}
