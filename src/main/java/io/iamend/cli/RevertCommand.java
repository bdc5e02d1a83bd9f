package io.iamend.cli;

import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Command;
import io.iamend.remediation.LiveGrant;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "revert",
    description =
        "Removes the grants of incidents or findings, a principal's grants, or all that iamend has made.")
final class RevertCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", arity = "0..*", description = "An incident's or a finding's id.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--principal",
      paramLabel = "ARN",
      description = "Every grant of this role or user.")
  private @Nullable String principal;

  @Option(names = "--all", description = "Every grant, as before iamend is removed.")
  private boolean all;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  @Override
  void checkArguments() {
    super.checkArguments();
    if (Stream.of(!ids.isEmpty(), principal != null, all).filter(given -> given).count() != 1) {
      throw new InputException("say what to revert: one of ID, --principal ARN and --all");
    }
    if (principal != null) {
      PrincipalArn.of(principal);
    }
  }

  @Override
  int run(DeployedStack stack) {
    List<StackItem> items = items(stack, ids);
    List<LiveGrant> grants =
        LiveGrant.all(stack.store(), this::warn).stream()
            .filter(grant -> isChosen(grant, items))
            .toList();
    // The command is sent even if no grant is listed, because one may be on its way.
    out().print(grants.isEmpty() ? "" : FindingText.grants(grants));
    if (!yes && !confirms(question(grants.size()))) {
      return declined();
    }
    int status = Main.DONE;
    for (Command command : commands(items)) {
      status = Math.max(status, requestAndWait(stack, command, after -> !after.isGranted()));
    }
    return status;
  }

  private boolean isChosen(LiveGrant grant, List<StackItem> items) {
    if (principal != null) {
      return PrincipalArn.of(grant.principal())
          .uniqueName()
          .equals(PrincipalArn.of(principal).uniqueName());
    }
    return all
        || items.stream()
            .anyMatch(item -> item.id().equals(grant.id()) || item.subjects().contains(grant.id()));
  }

  private static String question(int grants) {
    return switch (grants) {
      case 0 -> "There is no such grant now. Remove any that is made meanwhile?";
      case 1 -> "Remove this grant? Calls that rely on it will be denied.";
      default -> "Remove these " + grants + " grants? Calls that rely on them will be denied.";
    };
  }

  private List<Command> commands(List<StackItem> items) {
    if (principal != null) {
      return List.of(Command.revertPrincipal(PrincipalArn.of(principal)));
    }
    return all
        ? List.of(Command.revertAll())
        : items.stream().map(item -> Command.revert(item.id())).toList();
  }
}
