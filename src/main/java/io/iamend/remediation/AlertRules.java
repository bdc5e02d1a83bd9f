package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.IncidentUpdate.Alert;
import io.iamend.remediation.IncidentUpdate.Urgency;
import io.iamend.text.Sha256;
import io.iamend.triage.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a channel should notify people of an incident, from what it last told them.
 *
 * <p>People are told when the incident's state changes or it needs another approver. They are also
 * told of events that leave the state as it is, such as a coming expiry, but of each kind of event
 * only once in six hours. For example, a role is denied 15 actions in an hour, one person approves
 * the whole gap, and the role's tool is run again. That makes some 60 transitions of findings, and
 * three alerts: awaiting approval, applied and retired.
 */
final class AlertRules {
  private static final Duration SAME_NEWS = Duration.ofHours(6);
  private static final Duration LONGEST_WAIT_FOR_WRITER = Duration.ofMinutes(5);
  private static final String NEW_FINDING = "new-finding";
  private static final String AUTOMATIC_GRANT = "automatic-grant";
  private static final String MUTED = "muted";

  private final IncidentText text;
  private final List<Transition> changes;
  private final @Nullable String pullRequest;
  private final ObjectNode told;

  /**
   * Takes the changes since the last delivery, and what the channel has been told. Only {@link
   * #remember} alters that.
   */
  AlertRules(
      IncidentText text, List<Transition> changes, @Nullable String pullRequest, ObjectNode told) {
    this.text = text;
    this.changes = changes;
    this.pullRequest = pullRequest;
    this.told = told;
  }

  /**
   * Whether the writer is about to change the state, so that an alert now would be one too many.
   */
  boolean shouldWaitForWriter() {
    Instant limit = text.now().minus(LONGEST_WAIT_FOR_WRITER);
    return text.tracked().busy() && changes.stream().allMatch(change -> change.at().isAfter(limit));
  }

  /** {@code hasUntoldFinding} is asked only if nothing has changed and nothing was ever told. */
  Optional<Alert> alert(BooleanSupplier hasUntoldFinding) {
    if (changes.isEmpty() && !mayAlertWithoutChanges(hasUntoldFinding)) {
      return Optional.empty();
    }
    Map<String, String> events = freshEvents();
    int number = told.path("alerts").asInt() + 1;
    String key = Sha256.hex(number + standing() + events.keySet()).substring(0, 12);
    List<String> details = events.values().stream().filter(line -> !line.isEmpty()).toList();
    return urgency(events.keySet()).map(urgency -> new Alert(urgency, number, key, details));
  }

  /** Notes that the channel has taken {@link #alert}. */
  void remember(Alert alert) {
    String now = text.now().toString();
    freshEvents().keySet().forEach(event -> told.withObjectProperty("events").put(event, now));
    told.put("alerts", alert.number())
        .put("at", now)
        .put("standing", standing())
        .put("ended", text.tracked().isEnded())
        .put("security", IncidentText.isForSecurity(text.tracked()))
        .put("patch", patchHash())
        .put("pullRequest", Objects.toString(pullRequest, ""));
  }

  private boolean mayAlertWithoutChanges(BooleanSupplier hasUntoldFinding) {
    return !text.isMuted()
        && (told.has("standing") || (!text.tracked().isEnded() && hasUntoldFinding.getAsBoolean()));
  }

  private Optional<Urgency> urgency(Set<String> events) {
    TrackedIncident tracked = text.tracked();
    if (!told.has("standing")
        || isBack()
        || (IncidentText.isForSecurity(tracked) && !told.path("security").asBoolean())) {
      return Optional.of(Urgency.NEW);
    }
    boolean moved = !standing().equals(told.path("standing").asText());
    boolean unmended = !tracked.isEnded() && !tracked.state().isGranted();
    if ((moved && unmended) || events.stream().anyMatch(event -> !event.equals(MUTED))) {
      return Optional.of(Urgency.ATTENTION);
    }
    boolean linked = pullRequest != null && !pullRequest.equals(told.path("pullRequest").asText());
    return moved || linked || !events.isEmpty() ? Optional.of(Urgency.PROGRESS) : Optional.empty();
  }

  /**
   * Whether the incident has reopened so long after it ended that its message is out of sight. An
   * approval that reopens it does not count, because the approver has that message before them.
   */
  private boolean isBack() {
    return told.path("ended").asBoolean()
        && !text.tracked().isEnded()
        && !isRecent(StoredFields.instant(told, "at"))
        && changes.stream().noneMatch(change -> change.kind() == Transition.Kind.APPROVED);
  }

  /** The incident's state as text, which also changes with each approval and each grant. */
  private String standing() {
    TrackedIncident tracked = text.tracked();
    if (tracked.state() != State.AWAITING_APPROVAL) {
      return (tracked.state().isGranted() ? State.APPLIED : tracked.state()).code();
    }
    long granted = tracked.grants().stream().filter(grant -> grant.state().isGranted()).count();
    var approvers =
        Stream.concat(
            text.choices().stream().flatMap(choice -> choice.approvedBy().stream()),
            text.partlyApprovedFindings().stream().flatMap(one -> one.approvedBy().stream()));
    return "awaiting %d %s".formatted(granted, approvers.toList());
  }

  /** The sentence for each kind of event that people have not lately been told of. */
  private Map<String, String> freshEvents() {
    Map<String, String> events = new LinkedHashMap<>();
    for (Transition change : changes) {
      String event = eventOf(change);
      if (event != null && !isRecent(StoredFields.instant(told.path("events"), event))) {
        events.putIfAbsent(event, sentenceFor(event, change));
      }
    }
    return events;
  }

  /** The kind of event to alert on, or null if the change of state already tells it. */
  private @Nullable String eventOf(Transition change) {
    return switch (change.kind()) {
      case OPENED -> patchHash().isEmpty() || hasOtherPatch() ? NEW_FINDING : null;
      case UPDATED -> IncidentText.isNotableUpdate(change) ? change.code() : null;
      case APPLIED -> change.code().equals(StatusCode.AUTOMATIC.code()) ? AUTOMATIC_GRANT : null;
      case MUTED -> MUTED;
      case FAILED, INEFFECTIVE, ALTERED, EXPIRING, EXPIRED, REMOVAL_FAILED -> change.kind().code();
      case APPROVED, APPROVAL_VOIDED, REJECTED, GRANTING, VERIFIED, REMOVING, REVERTED, RETIRED ->
          null;
      case PAUSED, RESUMED -> null;
    };
  }

  private String sentenceFor(String event, Transition change) {
    return switch (event) {
      case NEW_FINDING ->
          told.has("standing")
              ? "Also denied: " + Objects.toString(change.action(), "an unnamed action") + "."
              : "";
      case AUTOMATIC_GRANT -> told.has("standing") ? change.detail() : "";
      default -> change.detail();
    };
  }

  private boolean hasOtherPatch() {
    return !patchHash().equals(told.path("patch").asText());
  }

  private String patchHash() {
    Incident.Offer offer = text.tracked().incident().patch();
    return offer == null ? "" : offer.document().hash();
  }

  private boolean isRecent(@Nullable Instant time) {
    return time != null && text.now().isBefore(time.plus(SAME_NEWS));
  }
}
