package io.iamend.cli;

import static java.util.Objects.requireNonNull;

import io.iamend.remediation.Command;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.TrackedIncident;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.triage.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "approve",
    description = "Shows the patches of incidents or findings, asks, and approves exactly those.")
final class ApproveCommand extends ChangeCommand {
  private static final Duration WAIT_FOR_WRITER = Duration.ofSeconds(10);

  @Parameters(paramLabel = "ID", arity = "1..*", description = "An incident's or a finding's id.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--denied-only",
      description = "Of an incident, take only the denied actions and their siblings.")
  private boolean deniedOnly;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  /** The approval of a patch on the screen. The stack refuses it if that patch has changed. */
  private record Shown(Command approval, @Nullable String principal) {}

  @Override
  int run(DeployedStack stack) {
    // An incident offers nothing while one of its findings is being granted automatically.
    Instant deadline = Instant.now().plus(WAIT_FOR_WRITER);
    List<StackItem> items =
        items(stack, ids).stream().map(item -> whenIdle(stack, item, deadline)).toList();
    List<Shown> shown = new ArrayList<>();
    for (StackItem item : items) {
      if (item instanceof StackItem.OfIncident one) {
        show(one.incident()).ifPresent(shown::add);
      } else if (item instanceof StackItem.OfFinding one) {
        show(one.finding()).ifPresent(shown::add);
      }
    }
    if (shown.isEmpty()) {
      return Main.GAP_OR_REFUSED;
    }
    String question =
        shown.size() == 1
            ? "Grant this patch to " + shown.get(0).principal() + "?"
            : "Grant these " + shown.size() + " patches?";
    if (!yes && !confirms(question)) {
      return declined();
    }
    int status = shown.size() == items.size() ? Main.DONE : Main.GAP_OR_REFUSED;
    for (Shown one : shown) {
      status =
          Math.max(
              status,
              requestAndWait(stack, one.approval(), after -> wasTaken(after, one.approval())));
    }
    return status;
  }

  private Optional<Shown> show(TrackedFinding finding) {
    String patchHash = finding.patchHash();
    if (patchHash == null) {
      return refused(
          finding.id() + " has no patch to approve. " + finding.decision().advice().why());
    }
    if (!finding.canApprove()) {
      return refused(
          finding.id()
              + " cannot be approved: "
              + (finding.decision().scope() == null
                  ? "no scope covers it. Use its lasting fix, or add a scope and deploy again"
                  : "it is " + FindingText.status(finding.status(), finding.busy())));
    }
    out().print(FindingText.details(finding));
    return Optional.of(
        new Shown(
            Command.approve(finding.id(), patchHash, finding.round()),
            finding.decision().principal()));
  }

  private Optional<Shown> show(TrackedIncident tracked) {
    Incident incident = tracked.incident();
    if (incident.patch() == null) {
      return refused(tracked.id() + " has no patch to approve. " + incident.summary());
    }
    boolean patchIsDeniedOnly = incident.deniedOnly() != null && !incident.offersMoreThanDenied();
    Choice choice = deniedOnly && !patchIsDeniedOnly ? tracked.deniedOnly() : tracked.whole();
    if (choice == null) {
      return refused(tracked.id() + " cannot be approved" + whyNot(tracked));
    }
    out().print(IncidentListing.details(tracked, choice));
    return Optional.of(new Shown(choice.command(), incident.principal()));
  }

  private String whyNot(TrackedIncident tracked) {
    if (!deniedOnly && tracked.deniedOnly() != null) {
      boolean unscoped = requireNonNull(tracked.incident().patch()).scope() == null;
      return " whole, because "
          + (unscoped
              ? "the scopes do not cover all of its patch"
              : "its patch does not fit the inline policy quota")
          + ". Use --denied-only, or the lasting fix";
    }
    return (deniedOnly && tracked.whole() != null ? " with --denied-only" : "")
        + ": it is "
        + FindingText.status(tracked.status(), tracked.busy());
  }

  /** Whether the patch is granted, or waits only for another approver or for a resume. */
  private static boolean wasTaken(StackItem after, Command approval) {
    Stream<TrackedFinding> records =
        after instanceof StackItem.OfIncident one
            ? one.incident().grants().stream()
            : Stream.of(((StackItem.OfFinding) after).finding());
    return records
        .filter(one -> Objects.equals(one.patchHash(), approval.patchHash()))
        .anyMatch(one -> one.state() != State.FAILED && !one.approvedBy().isEmpty());
  }

  private Optional<Shown> refused(String reason) {
    refuse(reason);
    return Optional.empty();
  }
}
