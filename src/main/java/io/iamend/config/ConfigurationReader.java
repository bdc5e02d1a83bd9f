package io.iamend.config;

import io.iamend.catalog.Catalog;
import io.iamend.text.Coded;
import io.iamend.text.Durations;
import io.iamend.text.Spelling;
import io.iamend.text.TextFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the configuration whole or not at all: an error names the file, the line and the key. */
public final class ConfigurationReader {
  private static final int MOST_APPROVALS = 5;

  private ConfigurationReader() {}

  public static Configuration read(Path file, Catalog bundled) {
    return parse(TextFiles.read(file), file.toString(), bundled);
  }

  public static Configuration parse(String yaml, String fileName, Catalog bundled) {
    Setting root =
        Setting.root(yaml, fileName)
            .withKeys(
                "version",
                "principals",
                "scopes",
                "approvers",
                "limits",
                "alerts",
                "github",
                "profiles");
    root.required("version").matching("1", "1, the only version that this release reads");
    Catalog catalog = OwnProfiles.addTo(bundled, root.list("profiles", setting -> setting));
    var principals = new PrincipalReader(catalog, root.optional("github"));
    Set<String> identities = new HashSet<>();
    List<Approver> approvers = root.list("approvers", setting -> approver(setting, identities));
    Set<String> scopeNames = new HashSet<>();
    return new Configuration(
        root.list("principals", principals::read),
        root.list("scopes", setting -> scope(setting, scopeNames, approvers)),
        approvers,
        root.optional("limits")
            .map(ConfigurationReader::limits)
            .orElse(Configuration.Limits.DEFAULT),
        root.optional("alerts")
            .map(ConfigurationReader::alerts)
            .orElse(Configuration.Alerts.DEFAULT),
        catalog);
  }

  private static Scope scope(Setting scope, Set<String> names, List<Approver> people) {
    List<String> known = people.stream().map(Approver::name).toList();
    scope.withKeys("name", "principals", "actions", "mode", "approvals", "lifetime", "approvers");
    int approvals = scope.optional("approvals").map(s -> s.number(1, MOST_APPROVALS)).orElse(1);
    if (approvals > 1 && approvals > known.size()) {
      throw scope
          .required("approvals")
          .error("asks for %d people, but `approvers` lists %d".formatted(approvals, known.size()));
    }
    return new Scope(
        unique(name(scope), scope.required("name"), names),
        scope.nonEmptyList("principals", Patterns::principal),
        scope.nonEmptyList("actions", Patterns::action),
        scope.required("mode").as(mode -> Coded.parse(Scope.Mode.class, "mode", mode)),
        approvals,
        scope.optional("lifetime").map(ConfigurationReader::duration).orElse(null),
        scope.optional("approvers").isEmpty()
            ? List.of()
            : scope.nonEmptyList("approvers", name -> listedApprover(name, known)));
  }

  private static String listedApprover(Setting name, List<String> known) {
    if (!known.contains(name.text())) {
      throw name.error(Spelling.unknown("approver", name.text(), known));
    }
    return name.text();
  }

  // An identity under two names would let one person count twice.
  private static Approver approver(Setting approver, Set<String> seen) {
    approver.withKeys("name", "iam", "slack");
    String name = unique(name(approver), approver.required("name"), seen);
    List<String> iam = approver.list("iam", id -> unique(approverArn(id), id, seen));
    List<String> slack =
        approver.list(
            "slack",
            id -> unique(id.matching("[UW][A-Z0-9]+", "a member id such as U0123ABCD"), id, seen));
    if (iam.isEmpty() && slack.isEmpty()) {
      throw approver.error("an approver needs an `iam` or a `slack` identity");
    }
    return new Approver(name, iam, slack);
  }

  private static String approverArn(Setting setting) {
    return setting.matching(
        "arn:aws[a-z-]*:(iam::\\d{12}:(user|role)/[\\w+=,.@/-]+"
            + "|sts::\\d{12}:assumed-role/[\\w+=,.@-]+/[\\w+=,.@-]+)",
        "one person's exact ARN, with no wildcard, such as arn:aws:iam::111122223333:user/NAME");
  }

  private static Configuration.Limits limits(Setting limits) {
    limits.withKeys("autoGrantsPerHour", "approvalLifetime");
    var defaults = Configuration.Limits.DEFAULT;
    return new Configuration.Limits(
        limits
            .optional("autoGrantsPerHour")
            .map(setting -> setting.number(0, 10_000))
            .orElse(defaults.autoGrantsPerHour()),
        limits
            .optional("approvalLifetime")
            .map(ConfigurationReader::duration)
            .orElse(defaults.approvalLifetime()));
  }

  private static Configuration.Alerts alerts(Setting alerts) {
    alerts.withKeys("unknownPrincipals", "slackChannel", "slackSecurityChannel");
    return new Configuration.Alerts(
        alerts.optional("unknownPrincipals").map(Setting::flag).orElse(false),
        alerts.optional("slackChannel").map(Patterns::slackChannel).orElse(null),
        alerts.optional("slackSecurityChannel").map(Patterns::slackChannel).orElse(null));
  }

  private static Duration duration(Setting setting) {
    return Durations.parse(setting.text())
        .filter(duration -> !duration.isZero())
        .orElseThrow(
            () ->
                setting.error(
                    "found \"%s\"; expected a duration such as %s"
                        .formatted(setting.text(), Durations.EXAMPLES)));
  }

  private static String name(Setting parent) {
    return parent.required("name").matching("\\P{Cc}{1,100}", "one line of up to 100 characters");
  }

  private static String unique(String value, Setting at, Set<String> seen) {
    if (!seen.add(value)) {
      throw at.error("\"" + value + "\" is listed twice");
    }
    return value;
  }
}
