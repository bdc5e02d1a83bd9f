package io.iamend.doctor;

import io.iamend.catalog.Variable;
import io.iamend.config.ManagedBy;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands that mend a gap. */
final class Fixes {
  private Fixes() {}

  /** {@code start} is fixed text; each of the {@code words} is quoted as the shell needs. */
  static String command(String start, String... words) {
    return Stream.concat(Stream.of(start), Stream.of(words).map(Shell::quote))
        .collect(Collectors.joining(" "));
  }

  /** Changes these parameters alone: not the others, the code or the configuration. */
  static String deployHub(Hub hub, String... parameters) {
    return command(iamend(hub, "deploy"), parameters);
  }

  static String deployFile(Hub hub) {
    return deployHub(hub, "--config", hub.files().configuration().toString());
  }

  static String enableWrites(Hub hub) {
    return deployFile(hub) + " --enable-writes";
  }

  static String iamend(Hub hub, String name) {
    return command("AWS_REGION=" + hub.region() + " iamend " + name + " --stack", hub.name());
  }

  /** {@code operation} has {@code %s} where AWS's CLI says role or user. */
  static String iam(PrincipalArn arn, String operation, String... words) {
    String kind = arn.kind().code();
    String start = "aws iam " + operation.replace("%s", kind) + " --" + kind + "-name";
    return command(command(start, arn.name()), words);
  }

  /**
   * Edits the spec of the role's cluster, and applies it in the way that the cluster is managed.
   */
  static String editKopsCluster(ExaminedPrincipal role, String... edits) {
    String name = "--name=" + role.kopsCluster().orElseThrow();
    String[] store =
        role.values().get(Variable.STATE_STORE).stream()
            .map(one -> "--state=s3://" + one)
            .toArray(String[]::new);
    String update = command(command("kops update cluster", name), store);
    return command(command(command("kops edit cluster", name), edits), store)
        + " && "
        + update
        + (role.manager() == ManagedBy.KOPS_TERRAFORM
            ? " --target=terraform --out=. && terraform apply"
            : " --yes");
  }

  static String deploySpoke(Hub hub, String region) {
    List<String> parameters = new ArrayList<>();
    parameters.add("HubAccount=" + hub.account());
    parameters.add("HubRegion=" + hub.region());
    parameters.add("HubStack=" + hub.name());
    for (String key :
        List.of("WritablePrincipals", "RequiredBoundary", "AllowWritesWithoutBoundary")) {
      hub.parameter(key).ifPresent(value -> parameters.add(key + "=" + value));
    }
    return command(
        deploy(hub, "spoke", region) + " --capabilities CAPABILITY_NAMED_IAM --parameter-overrides",
        parameters.toArray(String[]::new));
  }

  /** A trail of iamend's own: putting selectors on another would replace those that it has. */
  static String deployTrail(Account account, String parameter) {
    return account.isHub()
        ? deployHub(account.hub(), parameter)
        : command(
            deploy(account.hub(), "trail", account.hub().region()) + " --parameter-overrides",
            parameter);
  }

  private static String deploy(Hub hub, String template, String region) {
    String file = hub.files().templates().resolve(template + ".yaml").toString();
    return command(
        "aws cloudformation deploy --template-file",
        file,
        "--stack-name",
        "iamend-" + template,
        "--region",
        region);
  }
}
