package io.iamend.check;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Release;
import io.iamend.compare.Excess;
import io.iamend.compare.Shortfall;
import io.iamend.compare.Shortfall.Kind;
import io.iamend.plan.Needs;
import io.iamend.policy.Condition;
import io.iamend.policy.PolicyJson;
import io.iamend.report.Terminal;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A check for a person to read. The verdict comes last, where a CI log ends. */
final class CheckText {
  private final Check check;
  private final Needs needs;
  private final StringBuilder out = new StringBuilder();

  CheckText(Check check) {
    this.check = check;
    this.needs = check.needs();
  }

  String render() {
    header();
    shortfalls("Missing", Kind.ABSENT, "");
    shortfalls("Too narrow", Kind.TOO_NARROW, "held in part through ");
    shortfalls("Denied, which no Allow can mend", Kind.DENIED, "denied by ");
    shortfalls(
        "Outside the permissions boundary, which must change too",
        Kind.OUTSIDE_BOUNDARY,
        "left out of ");
    excess();
    if (!check.upstreamGaps().isEmpty()) {
      heading(
          "Warning: calls that upstream makes and its own policy omits",
          check.upstreamGaps().size());
      check
          .upstreamGaps()
          .forEach(gap -> line(2, gap.permission().action() + "  " + gap.permission().why()));
    }
    check.patch().ifPresent(patch -> block("Patch", Json.pretty(PolicyJson.write(patch))));
    check
        .lastingFix()
        .ifPresent(
            fix -> {
              block("Lasting fix", fix.text());
              line(2, fix.instructions());
            });
    line(0, "");
    line(
        0,
        "%s: %d missing or too narrow, %d in excess."
            .formatted(
                check.failed() ? "FAILED" : "OK", check.missing().size(), check.excess().size()));
    return out.toString();
  }

  private void header() {
    line(0, needs.profile().name() + (needs.release() == null ? "" : " " + needs.release()));
    if (check.principal() != null) {
      line(2, "Principal  " + check.principal());
    }
    line(2, "Policies   " + listed(check.policyNames()));
    List<Release> madeFor = check.madeFor();
    if (!madeFor.isEmpty()) {
      String last = madeFor.size() == 1 ? "" : " to " + madeFor.get(madeFor.size() - 1);
      line(2, "Made for   " + madeFor.get(0) + last);
    }
    line(2, "Features   " + listed(needs.features()));
    List<String> values = new ArrayList<>();
    new TreeMap<>(needs.bindings().values())
        .forEach(
            (variable, value) -> {
              if (!needs.profile().defaults().get(variable).orElse("").equals(value)) {
                values.add(variable.code() + "=" + value);
              }
            });
    line(2, "Values     " + listed(values));
  }

  private void shortfalls(String title, Kind kind, String policiesLead) {
    List<Shortfall> found = check.missing().stream().filter(one -> one.kind() == kind).toList();
    if (found.isEmpty()) {
      return;
    }
    heading(title, found.size());
    for (Shortfall shortfall : found) {
      Permission permission = shortfall.permission();
      Release since = needs.profile().firstRelease(permission);
      List<String> facts = new ArrayList<>();
      if (since != null) {
        facts.add("since " + since);
      }
      List<String> features =
          permission.features().stream().filter(needs.features()::contains).toList();
      if (!features.isEmpty()) {
        facts.add("for " + listed(features));
      }
      if (!shortfall.policies().isEmpty()) {
        facts.add(policiesLead + listed(shortfall.policies()));
      }
      line(
          2, permission.action() + (facts.isEmpty() ? "" : "  (" + String.join("; ", facts) + ")"));
      limits(shortfall.needed().resources(), shortfall.needed().conditions())
          .forEach(text -> line(6, text));
      if (!permission.why().isEmpty()) {
        line(6, permission.why());
      }
    }
  }

  private void excess() {
    if (check.excess().isEmpty()) {
      return;
    }
    heading("In excess", check.excess().size());
    Map<String, List<Excess>> groups = new LinkedHashMap<>();
    for (Excess excess : check.excess()) {
      String reason =
          !excess.features().isEmpty()
              ? "needed only with --feature " + String.join(" or ", excess.features())
              : excess.kind() == Excess.Kind.TOO_WIDE ? "wider than needed" : "not needed";
      groups.computeIfAbsent(excess.policy() + ": " + reason, key -> new ArrayList<>()).add(excess);
    }
    groups.forEach(
        (title, members) -> {
          line(2, title);
          for (Excess excess : members) {
            line(6, excess.action());
            limits(excess.resources(), excess.conditions()).forEach(text -> line(10, text));
          }
        });
  }

  private static List<String> limits(List<String> resources, List<Condition> conditions) {
    List<String> limits = new ArrayList<>();
    if (!resources.equals(List.of("*"))) {
      resources.forEach(resource -> limits.add("on " + resource));
    }
    conditions.forEach(condition -> limits.add("if " + condition));
    return limits;
  }

  private static String listed(List<String> items) {
    return items.isEmpty() ? "none" : String.join(", ", items);
  }

  private void heading(String title, int count) {
    line(0, "");
    line(0, title + " (" + count + ")");
  }

  private void block(String title, String text) {
    line(0, "");
    line(0, title);
    // Built from the catalog and checked values, so it is safe to print with its own spacing.
    out.append(text.indent(2));
  }

  private void line(int indent, String text) {
    out.append(" ".repeat(indent)).append(Terminal.line(text)).append('\n');
  }
}
