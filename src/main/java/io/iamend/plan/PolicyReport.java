package io.iamend.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Feature;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Sensitivity;
import io.iamend.catalog.Variable;
import io.iamend.policy.Packer;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.report.Page;
import io.iamend.report.Page.Line;
import io.iamend.report.Page.Style;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The report for a security team: one row for each action, and the policies themselves. */
final class PolicyReport {
  static final String COLUMN_WIDTHS =
      """
      .wide th:nth-child(1) { width: 19%; }
      .wide th:nth-child(2) { width: 7%; }
      .wide th:nth-child(4), .wide th:nth-child(6) { width: 8%; }
      .wide th:nth-child(5) { width: 23%; }
      """;

  private static final List<String> COLUMNS =
      List.of("Action", "Access level", "Why", "Feature", "Limits", "Risk", "Upstream source");
  private static final Map<String, String> RISKS =
      Map.of(
          "CredentialExposure", "exposes credentials",
          "DataAccess", "reads data",
          "PrivEsc", "can escalate privileges",
          "ResourceExposure", "can expose resources");

  private PolicyReport() {}

  static String write(Plan plan, Page page) {
    page.heading(1, plan.title());
    boolean oneRole = plan.needs().size() == 1;
    if (oneRole) {
      summary(plan.needs().get(0), page);
    }
    for (Remarks remarks : plan.remarks()) {
      page.heading(2, remarks.heading());
      page.bullets(remarks.points());
      if (remarks.snippet() != null) {
        page.code("", remarks.snippet());
      }
    }
    page.heading(2, "Permissions");
    page.paragraph(
        "Access levels are AWS's. Every action counts as sensitive, except the reads that expose"
            + " no secret and a short list of low-risk writes."
            + " The kinds of risk come from the iam-dataset project, which misses some.");
    for (Needs needs : plan.needs()) {
      if (!oneRole) {
        page.heading(2, needs.profile().name());
        summary(needs, page);
      }
      grouped(needs.permissions(), one -> one.action().split(":", 2)[0])
          .forEach((service, permissions) -> table(service, permissions, needs, page));
      if (!needs.gaps().isEmpty()) {
        table("Not granted: calls that upstream's own policy omits", needs.gaps(), needs, page);
      }
    }
    page.heading(2, "Policy documents");
    for (int i = 0; i < plan.policies().size(); i++) {
      PolicyDocument policy = plan.policies().get(i);
      page.heading(3, plan.policyNames().get(i));
      page.paragraph("%d of %d characters.".formatted(policy.size(), PolicyDocument.MANAGED_LIMIT));
      page.code("json", Json.pretty(PolicyJson.write(policy)));
    }
    return page.finish(plan.title());
  }

  private static void summary(Needs needs, Page page) {
    page.paragraph(needs.profile().description() + ".");
    Collection<List<Permission>> actions =
        grouped(needs.permissions(), Permission::action).values();
    long sensitive = actions.stream().filter(forms -> isSensitive(forms, needs)).count();
    List<List<List<Line>>> rows = new ArrayList<>();
    rows.add(fact("Release", Stream.ofNullable(needs.release()).map(Release::toString)));
    rows.add(
        fact(
            "Actions",
            Stream.of("%d, of which %d sensitive".formatted(actions.size(), sensitive))));
    rows.add(fact("Features on", features(needs, true)));
    rows.add(fact("Features off", Stream.of(String.join(", ", features(needs, false).toList()))));
    rows.add(
        fact(
            "Values",
            Arrays.stream(Variable.values())
                .filter(variable -> !variable.isDerived() && variable != Variable.STATE_BUCKET)
                .flatMap(
                    variable ->
                        needs.bindings().get(variable).stream()
                            .filter(value -> !value.isEmpty())
                            .map(value -> variable.code().replace('-', ' ') + ": " + value))));
    page.table(List.of("Profile", needs.profile().name()), rows);
  }

  private static Stream<String> features(Needs needs, boolean on) {
    Function<Feature, String> wording =
        feature -> on ? feature.name() + ": " + feature.description() : feature.name();
    return needs.profile().features().stream()
        .filter(feature -> needs.features().contains(feature.name()) == on)
        .map(wording);
  }

  private static List<List<Line>> fact(String name, Stream<String> values) {
    return List.of(plain(Stream.of(name), ""), plain(values, "none"));
  }

  private static void table(String heading, List<Permission> permissions, Needs needs, Page page) {
    page.heading(3, heading);
    page.table(
        COLUMNS,
        grouped(permissions, Permission::action).values().stream()
            .map(forms -> row(forms, needs))
            .toList());
  }

  private static List<List<Line>> row(List<Permission> forms, Needs needs) {
    String action = forms.get(0).action();
    List<ActionReference.Action> known = ActionReference.matching(action);
    return List.of(
        List.of(new Line(Style.CODE, action)),
        plain(
            known.stream().map(ActionReference.Action::accessLevel).sorted(),
            "not in iamend's reference"),
        plain(Stream.concat(forms.stream().map(Permission::why), phases(forms)), "Not stated."),
        plain(forms.stream().flatMap(form -> featuresOf(form, needs)), ""),
        limits(forms, needs),
        risk(isSensitive(forms, needs), known),
        plain(forms.stream().flatMap(form -> source(form, needs)), ""));
  }

  private static Stream<String> phases(List<Permission> forms) {
    List<String> phases =
        forms.stream()
            .flatMap(form -> form.phases().stream())
            .distinct()
            .sorted()
            .map(phase -> phase.code())
            .toList();
    return phases.isEmpty() ? Stream.of() : Stream.of("Phase: " + String.join(", ", phases));
  }

  private static Stream<String> featuresOf(Permission form, Needs needs) {
    List<String> on = form.features().stream().filter(needs.features()::contains).toList();
    return form.features().isEmpty()
        ? Stream.of("always")
        : (on.isEmpty() ? form.features() : on).stream();
  }

  private static List<Line> limits(List<Permission> forms, Needs needs) {
    List<Statement> statements =
        Packer.compact(forms.stream().map(form -> form.partlyBound(needs.bindings())).toList())
            .statements();
    List<Line> lines = new ArrayList<>();
    for (Statement statement : statements) {
      if (!lines.isEmpty()) {
        lines.add(new Line(Style.PLAIN, "or"));
      }
      for (String resource : statement.resources()) {
        lines.add(
            resource.equals("*")
                ? new Line(
                    Style.PLAIN,
                    ActionReference.takesResource(forms.get(0).action())
                        ? "any resource"
                        : "any resource (IAM offers no choice)")
                : new Line(Style.CODE, resource));
      }
      statement.conditions().forEach(test -> lines.add(new Line(Style.CODE, "if " + test)));
    }
    return lines;
  }

  private static List<Line> risk(boolean sensitive, List<ActionReference.Action> known) {
    Line level = sensitive ? new Line(Style.ALERT, "Sensitive") : new Line(Style.PLAIN, "Low");
    Stream<Line> kinds =
        known.stream()
            .flatMap(action -> action.risks().stream())
            .distinct()
            .sorted()
            .map(kind -> new Line(Style.PLAIN, RISKS.getOrDefault(kind, kind)));
    return Stream.concat(Stream.of(level), kinds).toList();
  }

  private static Stream<String> source(Permission form, Needs needs) {
    // Tightening changes a form, so its history is looked up from the one in the catalog.
    Release since =
        needs.profile().permissions().stream()
            .filter(one -> one.action().equals(form.action()))
            .filter(one -> one.provenance().equals(form.provenance()))
            .findFirst()
            .map(needs.profile()::firstRelease)
            .orElse(null);
    // With one release known, its number says nothing about when the grant began.
    boolean dated = since != null && needs.profile().releases().size() > 1;
    return Stream.of(form.provenance().source(), dated ? "known since " + since : null)
        .filter(Objects::nonNull);
  }

  // The catalog marks all of the operator's grants, which would tell an auditor nothing.
  private static boolean isSensitive(List<Permission> forms, Needs needs) {
    boolean operator = needs.profile().name().equals(Profile.KOPS_OPERATOR);
    return forms.stream()
        .anyMatch(
            form ->
                operator
                    ? Sensitivity.isSensitive(form.action(), form.resources(), form.conditions())
                    : form.sensitive());
  }

  private static List<Line> plain(Stream<String> texts, String otherwise) {
    List<Line> lines =
        texts
            .filter(text -> !text.isEmpty())
            .distinct()
            .map(text -> new Line(Style.PLAIN, text))
            .toList();
    return lines.isEmpty() ? List.of(new Line(Style.PLAIN, otherwise)) : lines;
  }

  private static Map<String, List<Permission>> grouped(
      List<Permission> permissions, Function<Permission, String> key) {
    return permissions.stream().collect(groupingBy(key, TreeMap::new, toList()));
  }
}
