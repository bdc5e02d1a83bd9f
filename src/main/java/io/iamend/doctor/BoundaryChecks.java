package io.iamend.doctor;

import io.iamend.boundary.Boundaries;
import io.iamend.config.ManagedBy;
import io.iamend.doctor.BoundaryAdvisor.Advice;
import io.iamend.doctor.BoundaryAdvisor.Attach;
import io.iamend.doctor.BoundaryAdvisor.Withheld;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.remediation.Fence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whether each writable principal has a boundary that the stack accepts, and how to give it one.
 */
final class BoundaryChecks {
  private final Account account;
  private final BoundaryAdvisor advisor;
  private final Map<String, List<ExaminedPrincipal>> groups;
  private final Map<String, Advice> adviceByGroup = new HashMap<>();

  /** {@code all} must include every role of each cluster, writable or not. */
  BoundaryChecks(Account account, BoundaryAdvisor advisor, List<ExaminedPrincipal> all) {
    this.account = account;
    this.advisor = advisor;
    this.groups = all.stream().collect(Collectors.groupingBy(ExaminedPrincipal::boundaryKey));
  }

  /** {@code severity} is the status of a missing boundary. */
  List<Result> examine(ExaminedPrincipal principal, Status severity) {
    Question question = account.question("boundary", principal.label());
    var held = principal.record().policies().boundary();
    if (held != null && fence().acceptsBoundary(held.arn())) {
      Optional<String> stopped =
          BoundaryAdvisor.stopped(principal, principal.needs(), held.document());
      // A boundary may be narrower than the release on purpose, so this is only a warning.
      return stopped.isEmpty()
          ? List.of(question.pass("it has " + held.arn()))
          : mend(
              principal,
              Status.WARN,
              "its boundary %s stops %s, which its release grants and no patch could restore"
                  .formatted(held.arn(), stopped.get()));
    }
    String problem =
        held == null
            ? "it has no permissions boundary, so the stack may not write to it"
            : "RequiredBoundary does not accept its boundary %s. Add that ARN to the parameter, or else replace it"
                .formatted(held.arn());
    return mend(principal, severity, problem);
  }

  private List<Result> mend(ExaminedPrincipal principal, Status status, String problem) {
    Question question = account.question("boundary", principal.label());
    List<ExaminedPrincipal> group =
        groups.getOrDefault(principal.boundaryKey(), List.of(principal));
    Optional<ExaminedPrincipal> known =
        group.stream().filter(one -> one.profile().isPresent()).findFirst();
    if (known.isEmpty()) {
      String detail = "it lacks the required boundary, and has no profile from which to make one";
      return List.of(question.answer(Status.WARN, detail, null));
    }
    Advice advice =
        adviceByGroup.computeIfAbsent(principal.boundaryKey(), key -> advisor.advise(group));
    if (advice instanceof Withheld withheld) {
      String profile = known.get().profile().orElseThrow().name();
      return List.of(
          question.answer(
              status,
              "%s. No boundary is advised, because %s. Narrow that policy, or edit a boundary by hand"
                  .formatted(problem, withheld.reason()),
              Fixes.command("iamend policy --boundary", profile, "--account", account.id())
                  + " --from YOUR_SPEC"));
    }
    var attach = (Attach) advice;
    List<Result> results = new ArrayList<>();
    if (!fence().acceptsBoundary(attach.arn())) {
      results.add(widenParameter(status));
    }
    String fix =
        Stream.concat(
                Stream.ofNullable(attach.create()),
                attachCommands(known.get(), group, attach.arn()))
            .collect(Collectors.joining(" && "));
    results.add(
        question.answer(
            status, problem + ". " + explanation(known.get(), group, attach.arn()), fix));
    return results;
  }

  private Result widenParameter(Status status) {
    Hub hub = account.hub();
    String pattern = "arn:%s:iam::*:policy%s*".formatted(hub.partition(), Boundaries.PATH);
    return new Question("required-boundary", hub.account(), hub.name())
        .answer(
            status,
            "a boundary fits one cluster, and RequiredBoundary accepts none that fits some of them."
                + " Give any spokes the same value",
            Fixes.deployHub(hub, "RequiredBoundary=" + fence().boundary() + "," + pattern));
  }

  /** kops removes a boundary that its spec lacks, so there the spec is what has to change. */
  private static Stream<String> attachCommands(
      ExaminedPrincipal first, List<ExaminedPrincipal> group, String arn) {
    if (first.kopsCluster().isPresent() && isKops(first.manager())) {
      return Stream.of(
          Fixes.editKopsCluster(first, "--set", "spec.iam.permissionsBoundary=" + arn));
    }
    return group.stream()
        .filter(one -> !one.isNeverWritten())
        .map(
            one ->
                Fixes.iam(one.arn(), "put-%s-permissions-boundary", "--permissions-boundary", arn));
  }

  private static String explanation(
      ExaminedPrincipal first, List<ExaminedPrincipal> group, String arn) {
    String checked =
        "%s admits all that %s today"
            .formatted(
                arn.substring(arn.lastIndexOf('/') + 1),
                group.size() == 1 ? "it holds" : "these " + group.size() + " principals hold");
    boolean madeByClusterawsadm =
        group.stream().anyMatch(one -> one.manager() == ManagedBy.CLUSTERAWSADM);
    if (first.manager() == ManagedBy.TERRAFORM) {
      return checked
          + ". Also set permissions_boundary in Terraform, which would otherwise remove it";
    }
    if (first.manager() == ManagedBy.CLOUDFORMATION) {
      return checked + ". Also set PermissionsBoundary in the role's template, so that it lasts";
    }
    return madeByClusterawsadm
        ? checked
            + ". With clusterawsadm 2.9 or later, also set spec.controlPlane.permissionsBoundary in"
            + " the AWSIAMConfiguration, which keeps it on all three roles"
        : checked;
  }

  private static boolean isKops(ManagedBy manager) {
    return manager == ManagedBy.KOPS || manager == ManagedBy.KOPS_TERRAFORM;
  }

  private Fence fence() {
    return account.hub().fence();
  }
}
