package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.policy.NamedPolicy;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.TrackedIncidents;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import io.iamend.triage.Incident;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import software.amazon.awssdk.core.exception.SdkException;

/** A command for a deployed stack. */
abstract class StackCommand extends AwsCommand {
  @Mixin private StackName stackName = new StackName();

  abstract int run(DeployedStack stack);

  /** An override must call this one. */
  @Override
  void checkArguments() {
    stackName.check();
  }

  @Override
  final int run(AwsClients clients) {
    return run(find(clients));
  }

  /** Someone whose rights cover only a stack of another name is refused the default one. */
  private DeployedStack find(AwsClients clients) {
    try {
      return DeployedStack.find(clients, stackName.get(), this::warn);
    } catch (SdkException e) {
      if (stackName.named().isPresent()) {
        throw e;
      }
      throw new InputException(
          Terminal.line(
              "cannot read the default stack, %s: %s. For another, use --stack NAME or set IAMEND_STACK"
                  .formatted(
                      StackName.DEFAULT, AwsErrors.describe(e, "AWS in " + clients.region()))),
          e);
    }
  }

  /** What the ids name, each once. An unknown id fails the command before anything is changed. */
  final List<StackItem> items(DeployedStack stack, List<String> ids) {
    Map<String, StackItem> byId = new LinkedHashMap<>();
    ids.stream().map(id -> item(stack, id)).forEach(item -> byId.putIfAbsent(item.id(), item));
    return List.copyOf(byId.values());
  }

  /** Also takes the name of a grant's inline policy, which is what people find in IAM. */
  final StackItem item(DeployedStack stack, String given) {
    String id =
        given.startsWith(NamedPolicy.GRANT_PREFIX)
            ? given.substring(NamedPolicy.GRANT_PREFIX.length())
            : given;
    if (!id.startsWith(Incident.ID_PREFIX)) {
      TrackedFinding finding = stack.finding(id);
      return finding.isIncidentGrant()
          ? item(stack, finding.incidentId())
          : new StackItem.OfFinding(finding);
    }
    return incidents(stack)
        .find(id)
        .map(StackItem.OfIncident::new)
        .orElseThrow(
            () ->
                new InputException(
                    "the stack \"%s\" has no incident \"%s\"; `iamend incidents` lists the ids"
                        .formatted(stack.name(), id)));
  }

  final TrackedIncidents incidents(DeployedStack stack) {
    return new TrackedIncidents(stack.store(), this::warn);
  }

  final void warn(InputException damage) {
    err().println("warning: " + Terminal.line(String.valueOf(damage.getMessage())));
  }
}
