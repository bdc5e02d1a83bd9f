package io.iamend.cli;

import static io.iamend.remediation.Command.approve;

import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "approve", description = "Shows a finding's patch, asks, and approves that patch.")
final class ApproveCommand extends ChangeCommand {
  @Parameters(paramLabel = "ID", description = "The finding's id.")
  private String id = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  @Override
  int run(DeployedStack stack) {
    TrackedFinding finding = stack.finding(id);
    String patchHash = finding.patchHash();
    if (patchHash == null) {
      return refuse(id + " has no patch to approve. " + finding.decision().advice().why());
    }
    if (!finding.canApprove()) {
      return refuse(id + " cannot be approved: " + obstacle(finding));
    }
    out().print(FindingText.details(finding));
    if (!yes && !confirms("Grant this patch to " + finding.decision().principal() + "?")) {
      return declined();
    }
    // The hash is that of the patch on the screen, so the stack refuses it if that has changed.
    return requestAndWait(
        stack,
        approve(id, patchHash, finding.round()),
        after -> after.state().isGranted() || awaitsOthers(after));
  }

  private static boolean awaitsOthers(TrackedFinding finding) {
    return finding.state() != State.FAILED && !finding.approvedBy().isEmpty();
  }

  private static String obstacle(TrackedFinding finding) {
    return finding.decision().scope() == null
        ? "no scope covers it. Use its lasting fix, or add a scope and deploy again"
        : "it is " + FindingText.status(finding);
  }
}
