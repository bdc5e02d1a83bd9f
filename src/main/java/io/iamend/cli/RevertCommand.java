package io.iamend.cli;

import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Command;
import io.iamend.remediation.TrackedFinding;
import io.iamend.text.InputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "revert",
    description = "Removes one grant, a principal's grants, or all that iamend has made.")
final class RevertCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", arity = "0..1", description = "The finding's id.")
  private @Nullable String id;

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
    if (Stream.of(id != null, principal != null, all).filter(given -> given).count() != 1) {
      throw new InputException("say what to revert: one of ID, --principal ARN and --all");
    }
    if (principal != null) {
      PrincipalArn.of(principal);
    }
  }

  @Override
  int run(DeployedStack stack) {
    List<TrackedFinding> grants = grants(stack);
    // With nothing to show, the stack still answers: it knows best what is under way.
    out().print(grants.isEmpty() ? "" : FindingText.table(grants));
    if (!yes && !confirms(question(grants.size()))) {
      return declined();
    }
    return requestAndWait(stack, command(), after -> !after.state().isGranted());
  }

  private List<TrackedFinding> grants(DeployedStack stack) {
    if (id != null) {
      return List.of(stack.finding(id));
    }
    return stack.findings().all().stream()
        .filter(finding -> finding.canRevert() || finding.busy())
        .filter(finding -> all || isOfThePrincipal(finding))
        .toList();
  }

  private boolean isOfThePrincipal(TrackedFinding finding) {
    return principal != null
        && Optional.ofNullable(finding.decision().principal())
            .flatMap(PrincipalArn::parse)
            .map(PrincipalArn::uniqueName)
            .equals(Optional.of(PrincipalArn.of(principal).uniqueName()));
  }

  private static String question(int grants) {
    return switch (grants) {
      case 0 -> "There is no such grant now. Remove any that is made meanwhile?";
      case 1 -> "Remove this grant? Calls that rely on it will be denied.";
      default -> "Remove these " + grants + " grants? Calls that rely on them will be denied.";
    };
  }

  private Command command() {
    if (id != null) {
      return Command.revert(id);
    }
    return principal == null
        ? Command.revertAll()
        : Command.revertPrincipal(PrincipalArn.of(principal));
  }
}
