package io.iamend.remediation;

import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an {@link IncidentChannel} is given about one incident.
 *
 * @param alert null where nobody needs to be notified, as when only a count has changed
 * @param failures those of the other channels that need a person
 * @param findingReferences by finding, what this channel still maintains for that finding alone
 * @param configuration throws while the configuration is bad
 */
@Internal
public record IncidentUpdate(
    TrackedIncident tracked,
    @Nullable Alert alert,
    @Nullable String pullRequest,
    List<DeliveryFailure> failures,
    Map<String, String> findingReferences,
    Supplier<Configuration> configuration) {

  /**
   * Something that people should be notified of.
   *
   * @param number counts the alerts that this channel has taken for the incident, from 1
   * @param key the same when an alert is tried again, unless what it says has changed
   * @param details the warnings and other events behind it, as sentences
   */
  @Internal
  public record Alert(Urgency urgency, int number, String key, List<String> details) {
    public Alert {
      details = List.copyOf(details);
    }
  }

  /** How much notice an alert deserves. */
  @Internal
  public enum Urgency {
    /** The incident is new, or is back after it ended. */
    NEW,
    /** Somebody has to act, or would want to look. */
    ATTENTION,
    /** It has moved on as expected. A channel that can edit its message need only do that. */
    PROGRESS
  }

  public IncidentUpdate {
    failures = List.copyOf(failures);
    findingReferences = Map.copyOf(findingReferences);
  }

  /** What the configuration declares about the incident's principal. */
  public Optional<PrincipalEntry> entry() {
    return Optional.ofNullable(tracked.incident().principal())
        .flatMap(PrincipalArn::parse)
        .flatMap(principal -> configuration.get().entryFor(principal));
  }
}
