package io.iamend.doctor;

import io.iamend.aws.IamReader;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Fence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.User;

/** Whether each writable principal could take a grant: its boundary, and its inline space. */
final class PrincipalChecks {
  /** Room for a patch of a few statements with conditions. */
  private static final int ROOM = 512;

  private static final int MANAGED_POLICY_QUOTA = 6_144;

  private final Account account;
  private final IamClient iam;

  PrincipalChecks(Account account) {
    this.account = account;
    this.iam = account.clients().iam();
  }

  List<Result> run() {
    Question all = account.question("writable", "principals");
    if (account.writable().isEmpty()) {
      return List.of(all.answer(Status.SKIPPED, "the stack may write to none here", null));
    }
    return all.askAll(
        () -> {
          List<PrincipalArn> writable = writable();
          List<Result> results = new ArrayList<>();
          if (writable.isEmpty()) {
            results.add(all.answer(Status.WARN, "WritablePrincipals matches none here", null));
          } else if (account.hub().fence().boundary() == null) {
            results.add(
                account
                    .question("boundary", "principals")
                    .answer(
                        Status.WARN,
                        "none is required, so a compromised writer could grant anything",
                        null));
          }
          for (PrincipalArn arn : writable) {
            results.addAll(question("writable", arn).askAll(() -> examine(arn)));
          }
          return results;
        });
  }

  private List<PrincipalArn> writable() {
    return Stream.concat(
            iam.listRolesPaginator().roles().stream().map(Role::arn),
            iam.listUsersPaginator().users().stream().map(User::arn))
        .filter(arn -> account.writable().stream().anyMatch(pattern -> Glob.matches(pattern, arn)))
        .sorted()
        .flatMap(arn -> PrincipalArn.parse(arn).stream())
        .filter(arn -> !arn.path().startsWith(Fence.OWN_PATH) && !arn.isManagedByAws())
        .toList();
  }

  private List<Result> examine(PrincipalArn arn) {
    String required = account.hub().fence().boundary();
    return new IamReader(iam)
        .read(arn)
        .map(
            record ->
                required == null
                    ? List.of(space(record))
                    : List.of(boundary(record, required), space(record)))
        .orElse(List.of());
  }

  private Result boundary(IamRecord record, String required) {
    PrincipalArn arn = record.arn();
    Question question = question("boundary", arn);
    var held = record.policies().boundary();
    if (held != null && Glob.matches(required, held.arn())) {
      return question.pass("it has " + held.arn());
    }
    String boundary = required.replace("::*:", "::" + account.id() + ":");
    // kops removes a boundary that its spec does not declare.
    String fix =
        kopsCluster(record)
            .map(name -> kops(name, "--set", "spec.iam.permissionsBoundary=" + boundary))
            .orElse(iam(arn, "put-%s-permissions-boundary", "--permissions-boundary", boundary));
    String has = held == null ? "no boundary" : held.arn();
    return question.answer(severity(arn), "it has " + has + ", and needs " + boundary, fix);
  }

  private Result space(IamRecord record) {
    PrincipalArn arn = record.arn();
    Question question = question("inline-space", arn);
    int quota = arn.kind().inlineQuota();
    int free = Math.max(0, quota - record.policies().inlineSize());
    String detail = free + " of " + quota + " characters are free";
    if (free >= ROOM) {
      return question.pass(detail);
    }
    detail += ", which may not hold a patch; ";
    // kops rewrites its own inline policies, and detaches managed ones that it does not know.
    Optional<String> cluster = kopsCluster(record);
    if (cluster.isPresent()) {
      detail += "move spec.additionalPolicies to spec.externalPolicies";
      return question.answer(severity(arn), detail, kops(cluster.get()));
    }
    Optional<NamedPolicy> largest =
        record.policies().withoutIamendGrants().identity().stream()
            .filter(policy -> policy.origin() == NamedPolicy.Origin.INLINE)
            .filter(policy -> policy.document().size() <= MANAGED_POLICY_QUOTA)
            .filter(policy -> policy.document().size() >= ROOM - free)
            .max(Comparator.comparingInt(policy -> policy.document().size()));
    return largest.isPresent()
        ? question.answer(
            severity(arn),
            detail + "make " + largest.get().name() + " a managed policy",
            moveOut(arn, largest.get().name()))
        : question.answer(
            severity(arn),
            detail + "no one policy can be moved, so split or drop some of these",
            iam(arn, "list-%s-policies"));
  }

  /** Each step runs only if the last one worked, so the principal never lacks the statements. */
  private String moveOut(PrincipalArn arn, String policy) {
    String name = arn.name() + "-" + policy;
    name = name.substring(0, Math.min(name.length(), 128));
    String managed = "arn:%s:iam::%s:policy/%s".formatted(arn.partition(), arn.account(), name);
    String document =
        iam(arn, "get-%s-policy", "--policy-name", policy)
            + " --query PolicyDocument --output json";
    return String.join(
        " && ",
        Fixes.command("aws iam create-policy --policy-name", name)
            + " --policy-document \"$("
            + document
            + ")\"",
        iam(arn, "attach-%s-policy", "--policy-arn", managed),
        iam(arn, "delete-%s-policy", "--policy-name", policy));
  }

  /** A wide pattern also takes in principals that iamend has no reason ever to patch. */
  private Status severity(PrincipalArn arn) {
    boolean named =
        account.writable().contains(arn.toString())
            || account.declared().stream()
                .anyMatch(one -> Glob.matches(one.match(), arn.toString()));
    return named ? Status.FAIL : Status.WARN;
  }

  private Question question(String check, PrincipalArn arn) {
    return account.question(check, arn.kind().code() + arn.path() + arn.name());
  }

  private static Optional<String> kopsCluster(IamRecord record) {
    return Optional.ofNullable(record.tags().get("KubernetesCluster"));
  }

  private static String kops(String cluster, String... edits) {
    String name = "--name=" + cluster;
    return Fixes.command(Fixes.command("kops edit cluster", name), edits)
        + " && "
        + Fixes.command("kops update cluster --yes", name);
  }

  private static String iam(PrincipalArn arn, String operation, String... words) {
    String kind = arn.kind().code();
    String start = "aws iam " + operation.replace("%s", kind) + " --" + kind + "-name";
    return Fixes.command(Fixes.command(start, arn.name()), words);
  }
}
