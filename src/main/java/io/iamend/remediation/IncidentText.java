package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.remediation.TrackedIncident.Choice;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.triage.Incident;
import io.iamend.triage.Incident.ListedPermission;
import io.iamend.triage.LastingFix;
import io.iamend.triage.SecurityRelevance;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a message says about an incident, in words that Slack and email share. Nothing here is
 * escaped. The statements appear once: as the policy to approve, or where there is none to approve,
 * inside the command that unblocks the principal.
 */
@Internal
public record IncidentText(TrackedIncident tracked, Instant now) {
  private static final int MOST_IN_A_LINE = 8;
  private static final Set<String> NOTABLE_UPDATES =
      Set.of(
          "no-longer-justified",
          "expiry-changed",
          "denied-again",
          "principal-recreated",
          "mute-ended");

  /** Whether the change is one of the few plain updates that people must be notified of. */
  public static boolean isNotableUpdate(Transition change) {
    return change.kind() == Transition.Kind.UPDATED && NOTABLE_UPDATES.contains(change.code());
  }

  /** Whether security should hear of it: no ordinary cause explains one of its denials. */
  public static boolean isForSecurity(TrackedIncident tracked) {
    return tracked.members().stream().anyMatch(IncidentText::isForSecurity);
  }

  public static boolean isForSecurity(TrackedFinding finding) {
    // A flood of different denials could hide an unexplained one.
    return SecurityRelevance.isUnexplained(finding.decision())
        || finding.decision().reason().equals("too-many-findings");
  }

  /** The diagnosis and the principal, as in "Outdated policy: masters.prod.example.com". */
  public String title() {
    var diagnosis = incident().diagnosis();
    String cause = diagnosis == null ? "denied" : diagnosis.code();
    return (isForSecurity(tracked) ? "Unexpected request" : inWords(cause)) + ": " + name();
  }

  /** The principal's name without its account and path. */
  public String name() {
    String principal = Objects.toString(incident().principal(), "an unknown principal");
    return principal.substring(principal.lastIndexOf('/') + 1);
  }

  /** The state in a word or two. */
  public String headline() {
    if (tracked.state() == State.OPEN) {
      return incident().patch() == null ? "Open" : "Suggested patch";
    }
    boolean dismissed = tracked.state() == State.REJECTED && incident().patch() == null;
    return dismissed ? "Dismissed" : inWords(tracked.state().code());
  }

  /** Why it is in that state, and what is still to happen, as sentences. */
  public List<String> status() {
    List<String> lines = new ArrayList<>();
    if (!isSaidElsewhere(tracked.status())) {
      lines.add(tracked.status().detail());
    }
    int needed = choices().isEmpty() ? 0 : choices().get(0).approvalsNeeded();
    if (needed > 1 && choices().stream().allMatch(choice -> choice.approvedBy().isEmpty())) {
      lines.add("It needs approval from " + needed + " different people.");
    }
    for (Choice choice : choices()) {
      if (!choice.approvedBy().isEmpty()) {
        lines.add(
            "%s approved by %s (%d of %d)."
                .formatted(
                    choice.equals(tracked.whole()) ? "The patch is" : "Only what was denied is",
                    String.join(", ", choice.approvedBy()),
                    choice.approvedBy().size(),
                    choice.approvalsNeeded()));
      }
    }
    for (TrackedFinding one : partlyApprovedFindings()) {
      lines.add(
          "%s alone is approved by %s. To add your approval, run `iamend approve %s`."
              .formatted(one.decision().action(), String.join(", ", one.approvedBy()), one.id()));
    }
    if (isSaidElsewhere(tracked.status())) {
      choices().stream()
          .flatMap(choice -> choice.awaitedGroups().stream())
          .forEach(group -> lines.add(ApprovalTerms.requirement(group)));
    }
    if (tracked.state().isGranted() && !choices().isEmpty()) {
      lines.add("Other permissions are still missing. Approve them to prevent further denials.");
    }
    Instant expiresAt = tracked.expiresAt();
    if (expiresAt != null && tracked.canRevert()) {
      lines.add("The grant expires at " + expiresAt.truncatedTo(ChronoUnit.SECONDS) + ".");
    }
    Instant mutedUntil = tracked.mutedUntil();
    if (mutedUntil != null && isMuted()) {
      lines.add("Muted until " + mutedUntil.truncatedTo(ChronoUnit.SECONDS) + ".");
    }
    return lines.stream().filter(line -> !line.isBlank()).distinct().toList();
  }

  /** The findings that somebody has approved by their own ids, and that need another approver. */
  List<TrackedFinding> partlyApprovedFindings() {
    return tracked.members().stream()
        .filter(one -> StatusCode.PARTLY_APPROVED.is(one.status()))
        .toList();
  }

  private boolean isSaidElsewhere(Status status) {
    boolean awaiting =
        StatusCode.NEEDS_APPROVAL.is(status) || StatusCode.PARTLY_APPROVED.is(status);
    return StatusCode.NO_PATCH.is(status) || (awaiting && !awaited().isEmpty());
  }

  /** What an approver must read before the policy. */
  public List<String> warnings() {
    return Stream.concat(
            choices().stream().limit(1).flatMap(choice -> choice.warnings().stream()),
            incident().notes().stream())
        .toList();
  }

  public boolean isMuted() {
    Instant until = tracked.mutedUntil();
    return until != null && until.isAfter(now);
  }

  /** Whether the cause is gone, so that the message needs no permissions, policy or fix. */
  public boolean isOver() {
    return tracked.state() == State.RETIRED;
  }

  public long denials() {
    return tracked.members().stream().mapToLong(member -> member.finding().count()).sum();
  }

  /** The approvals that would lead to a grant: the whole patch first, then what was denied. */
  public List<Choice> choices() {
    return Stream.of(tracked.whole(), tracked.deniedOnly())
        .filter(choice -> tracked.writable())
        .filter(Objects::nonNull)
        .toList();
  }

  /** The names of the people whose approval is awaited. */
  public List<String> awaited() {
    boolean waiting = tracked.state() == State.AWAITING_APPROVAL && !choices().isEmpty();
    return waiting ? tracked.nextApprovers() : List.of();
  }

  /** The command with which a person can grant the patch, where iamend will not. */
  public @Nullable String unblockCommand() {
    boolean handled =
        tracked.isEnded()
            || tracked.busy()
            || tracked.state().isGranted()
            || StatusCode.PAUSED.is(tracked.status());
    return handled || !choices().isEmpty() ? null : incident().unblockCommand();
  }

  /** The policy to show: the one to approve, else those granted, else the one suggested. */
  public @Nullable PolicyDocument policy() {
    if (!choices().isEmpty()) {
      return choices().get(0).patch();
    }
    if (isOver() || unblockCommand() != null) {
      return null;
    }
    var granted =
        Stream.concat(tracked.grants().stream(), tracked.members().stream())
            .filter(one -> one.state().isGranted() && !StatusCode.INCIDENT_GRANT.is(one.status()))
            .flatMap(one -> Stream.ofNullable(one.decision().patch()))
            .flatMap(patch -> patch.document().statements().stream())
            .toList();
    Incident.Offer offer = incident().patch();
    if (!granted.isEmpty()) {
      return PolicyDocument.merging(granted);
    }
    return offer == null ? null : offer.document();
  }

  /** The title of {@link #policy}. */
  public String policyTitle() {
    if (!choices().isEmpty()) {
      return "Policy to approve";
    }
    return tracked.state().isGranted() ? "Policy granted" : "Policy";
  }

  /** The lasting fix's own text, unless that would only repeat the statements. */
  public @Nullable String lastingFixText() {
    LastingFix fix = incident().lastingFix();
    return fix == null || fix.kind().holdsStatements() || fix.text().isBlank() ? null : fix.text();
  }

  /** The permissions in their order, under headings. Those that share a reason share a line. */
  public Map<String, List<List<ListedPermission>>> grouped(List<ListedPermission> permissions) {
    Map<String, List<List<ListedPermission>>> byHeading = new LinkedHashMap<>();
    for (ListedPermission one : permissions) {
      String risk = one.sensitive() ? "Sensitive permissions" : "Low-risk permissions";
      String heading = incident().patch() == null ? "Denied" : risk;
      var lines = byHeading.computeIfAbsent(heading, absent -> new ArrayList<>());
      lines.stream()
          .filter(line -> line.size() < MOST_IN_A_LINE && line.get(0).why().equals(one.why()))
          .filter(line -> incident().patch() != null)
          .findFirst()
          .ifPresentOrElse(line -> line.add(one), () -> lines.add(new ArrayList<>(List.of(one))));
    }
    return byHeading;
  }

  /** Whether approving only what was denied would grant the permission, and why; or nothing. */
  public String markOf(ListedPermission permission) {
    Choice deniedOnly = tracked.deniedOnly();
    if (permission.denied()) {
      return incident().patch() == null ? "" : "denied";
    }
    boolean sibling =
        deniedOnly != null && deniedOnly.patch().actions().contains(permission.action());
    return sibling ? "needed next" : "";
  }

  /** The denied resources, for an incident with no patch to say what was asked for. */
  public List<String> resourcesOf(ListedPermission permission) {
    return tracked.members().stream()
        .filter(member -> incident().patch() == null)
        .filter(member -> permission.action().equals(member.decision().action()))
        .flatMap(member -> member.finding().resources().stream())
        .filter(resource -> !resource.equals("*"))
        .distinct()
        .limit(2)
        .toList();
  }

  /** The statements as JSON with one line for each key, which is short and still easy to read. */
  public static String compactly(PolicyDocument policy) {
    return policy.statements().stream()
        .map(PolicyJson::writeStatement)
        .map(
            statement ->
                statement.properties().stream()
                    .map(field -> '"' + field.getKey() + "\": " + spaced(field.getValue()))
                    .collect(Collectors.joining(",\n ", "{", "}")))
        .collect(Collectors.joining(",\n"));
  }

  private static String spaced(JsonNode value) {
    return value.isArray()
        ? value.valueStream().map(Json::compact).collect(Collectors.joining(", ", "[", "]"))
        : Json.compact(value);
  }

  private static String inWords(String code) {
    return Character.toUpperCase(code.charAt(0)) + code.substring(1).replace('-', ' ');
  }

  private Incident incident() {
    return tracked.incident();
  }
}
