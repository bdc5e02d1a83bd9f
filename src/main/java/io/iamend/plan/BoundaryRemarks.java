package io.iamend.plan;

import io.iamend.boundary.Boundaries;
import io.iamend.boundary.BoundaryRequest.Role;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.plan.BoundaryPlanner.Attempt;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Statement;
import io.iamend.text.Sentences;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Says what a boundary covers, what it admits beyond the catalog, and how to attach it. */
final class BoundaryRemarks {
  /** With one of these a role can act as another, on which this boundary may not be. */
  private static final List<String> WAYS_OUT =
      List.of("iam:AttachRolePolicy", "iam:PassRole", "iam:PutRolePolicy", "sts:AssumeRole");

  private final Profile subject;
  private final Selection flags;
  private final Attempt attempt;
  private final boolean shared;

  BoundaryRemarks(Profile subject, Selection flags, Attempt attempt) {
    this.subject = subject;
    this.flags = flags;
    this.attempt = attempt;
    this.shared = BoundaryRoles.isShared(subject.name());
  }

  /**
   * The boundary with its remarks.
   *
   * @param wanted the releases that it would cover if there were room
   * @param attachments the spec's settings that attach policies which iamend cannot see
   * @param loosened whether tight limits were asked for and did not fit
   */
  Plan plan(List<Release> wanted, List<String> attachments, boolean loosened) {
    List<Needs> needs = attempt.needs();
    String owner = BoundaryRoles.owner(subject);
    String name = Plan.nameOf(List.of(owner, "boundary"), needs.get(0));
    List<String> changes = new ArrayList<>(attempt.fitted().changes());
    if (loosened) {
      changes.add(
          0,
          "The tight limits do not fit, so it has upstream's. The tight policies work under it.");
    }
    List<Remarks> remarks = new ArrayList<>();
    remarks.add(new Remarks("What it covers", coverage()));
    remarks.add(new Remarks("What it cuts off", exclusions(wanted, attachments)));
    remarks.add(new Remarks("Widened to fit one managed policy", changes));
    remarks.add(new Remarks("What it admits", admissions()));
    if (subject.name().equals(Profile.KOPS_OPERATOR)) {
      remarks.add(Plan.operatorWarnings(needs.get(0)));
    }
    remarks.addAll(Plan.tightRemarks(needs));
    remarks.add(attaching(name, needs.get(0).bindings()));
    return new Plan(
        name,
        "Permissions boundary for " + owner,
        List.of(attempt.fitted().document()),
        needs,
        remarks,
        Boundaries.PATH);
  }

  private List<String> coverage() {
    List<String> points = new ArrayList<>();
    if (!attempt.releases().isEmpty()) {
      points.add(
          "It covers %s %s."
              .formatted(subject.tool().facts().title(subject.name()), span(attempt.releases())));
    }
    if (flags.release() == null && attempt.releases().size() > 1) {
      points.add("Older releases needed wider permissions, so --release makes it narrower.");
    }
    if (shared) {
      points.add(
          "It covers %s, told apart by aws:PrincipalArn. Any other principal under it %s."
              .formatted(
                  Sentences.list(attempt.request().roles().stream().map(Role::label).toList()),
                  attempt.request().standIn() == null
                      ? "can do nothing"
                      : "is treated as " + subject.name()));
    }
    attempt.needs().forEach(needs -> points.addAll(needs.notices()));
    return points.stream().distinct().toList();
  }

  private List<String> exclusions(List<Release> wanted, List<String> attachments) {
    List<String> points = new ArrayList<>();
    List<Release> left = wanted.stream().filter(one -> !attempt.releases().contains(one)).toList();
    if (!left.isEmpty()) {
      points.add(
          "It has no room for %s. For such a release, print it again with --release."
              .formatted(span(left)));
    }
    Stream.ofNullable(flags.release())
        .map(named -> subject.tool().facts().filedUnder(subject.name(), Release.of(named)))
        .filter(named -> !wanted.isEmpty() && wanted.stream().allMatch(one -> one.isBefore(named)))
        .forEach(
            named -> points.add("The catalog ends before " + named + ", which may need more."));
    List<String> features = featuresLeftOut();
    if (!features.isEmpty()) {
      points.add(
          "It leaves out these features, so name any that you use with --feature%s: %s."
              .formatted(shared ? " or --from" : "", String.join(", ", features)));
    }
    if (!attachments.isEmpty()) {
      points.add(
          "It leaves out the managed policies in %s, because the spec does not show their statements."
              .formatted(Sentences.list(attachments)));
    }
    points.add(
        "It leaves out any other statement of your own. iamend doctor compares a deployed stack's"
            + " roles with it before you attach it.");
    return points;
  }

  private List<String> featuresLeftOut() {
    Set<String> off = new TreeSet<>();
    attempt.needs().forEach(needs -> off.addAll(needs.profile().featureNames()));
    attempt.needs().forEach(needs -> needs.features().forEach(off::remove));
    flags.with().forEach(off::remove);
    return List.copyOf(off);
  }

  private List<String> admissions() {
    Set<String> inCatalog = new TreeSet<>();
    attempt.needs().forEach(needs -> inCatalog.addAll(writesOf(needs.profile())));
    attempt.needs().forEach(needs -> inCatalog.addAll(Boundaries.writesIn(needs.statements())));
    List<String> added =
        Boundaries.writesIn(
                attempt.request().roles().stream()
                    .flatMap(one -> one.statements().stream())
                    .toList())
            .stream()
            .filter(action -> !inCatalog.contains(action))
            .toList();
    List<String> beyond =
        Boundaries.writesIn(attempt.fitted().document().statements()).stream()
            .filter(action -> !inCatalog.contains(action) && !added.contains(action))
            .toList();
    List<String> points = new ArrayList<>();
    if (!added.isEmpty()) {
      points.add(
          "It admits these writes from your own statements: " + String.join(", ", added) + ".");
    }
    points.add(
        beyond.isEmpty()
            ? "It admits no write beyond the catalog."
            : "It admits %s beyond the catalog: %s."
                .formatted(
                    Sentences.count(beyond.size(), "write", "writes"), String.join(", ", beyond)));

    List<String> borrowed = new ArrayList<>();
    Set<String> unconfined = new TreeSet<>();
    for (int i = 0; i < attempt.needs().size(); i++) {
      Role role = attempt.request().roles().get(i);
      Set<String> own = new TreeSet<>(writesOf(attempt.needs().get(i).profile()));
      own.addAll(Boundaries.writesIn(role.statements()));
      long count =
          Boundaries.writesIn(ceilingOf(role)).stream()
              .filter(action -> inCatalog.contains(action) && !own.contains(action))
              .count();
      if (count > 0) {
        borrowed.add(role.label() + " " + count);
      }
      WAYS_OUT.stream()
          .filter(action -> role.statements().stream().anyMatch(s -> s.appliesTo(action)))
          .forEach(action -> unconfined.add(role.label() + " holds " + action));
    }
    if (!borrowed.isEmpty()) {
      points.add(
          "Some roles may be given writes that the catalog holds only for another of these roles: "
              + String.join(", ", borrowed)
              + ".");
    }
    if (!unconfined.isEmpty()) {
      points.add(
          "A role can reach beyond any boundary through another role, and upstream gives some the"
              + " means: "
              + String.join("; ", unconfined)
              + ".");
    }
    return points;
  }

  private List<Statement> ceilingOf(Role role) {
    var principal =
        new PrincipalArn("aws", "0".repeat(12), PrincipalArn.Kind.ROLE, "/", role.name());
    return Boundaries.statementsFor(principal, attempt.fitted().document().statements());
  }

  private static List<String> writesOf(Profile profile) {
    return Boundaries.writesIn(
        profile.permissions().stream()
            .map(Permission::action)
            .distinct()
            .map(action -> Statement.allow(List.of(action), List.of("*"), List.of()))
            .toList());
  }

  private static String span(List<Release> releases) {
    return releases.size() == 1
        ? releases.get(0).toString()
        : releases.get(0) + " to " + releases.get(releases.size() - 1);
  }

  private Remarks attaching(String name, Bindings bindings) {
    String account = bindings.get(Variable.ACCOUNT).orElse("ACCOUNT");
    String arn =
        bindings.fill("arn:{{partition}}:iam::") + account + ":policy" + Boundaries.PATH + name;
    String create =
        "Create it as the managed policy %s, under the path %s. ".formatted(name, Boundaries.PATH);
    String heading = "To attach it";
    if (!shared) {
      return new Remarks(
          heading,
          List.of(create + "Then, for a role (a user takes put-user-permissions-boundary):"),
          "aws iam put-role-permissions-boundary --role-name NAME --permissions-boundary " + arn);
    }
    return subject.tool() == Tool.KOPS
        ? new Remarks(
            heading,
            List.of(
                create
                    + "Set this with kops edit cluster, then run kops update cluster --yes. kops"
                    + " removes a boundary that its spec does not name."),
            "spec:\n  iam:\n    permissionsBoundary: " + arn)
        : new Remarks(
            heading,
            List.of(
                create
                    + "Merge this into your AWSIAMConfiguration, then run clusterawsadm bootstrap iam"
                    + " create-cloudformation-stack --config FILE. clusterawsadm 2.9 and later puts the control"
                    + " plane's boundary on all three roles, and ignores the other two's settings."),
            "spec:\n  controlPlane:\n    permissionsBoundary: " + arn);
  }
}
