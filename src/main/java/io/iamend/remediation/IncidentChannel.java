package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A channel for people, which is told about incidents and not about each finding. It is given the
 * incident as it stands now, so a channel that was down catches up in one call.
 */
@Internal
public interface IncidentChannel extends Channel {
  /** What the channel remembers about one incident. It is stored after each call, failed or not. */
  interface Notes {
    ObjectNode json();

    /** Stores the notes now. Call it before a step that must not be repeated after a crash. */
    void save();
  }

  /**
   * What a delivery has to report.
   *
   * @param pullRequest its address, from a channel that opens them
   * @param warning a doubt that a person should hear of, such as a message that may be missing
   */
  record Receipt(@Nullable String pullRequest, @Nullable String warning) {
    public static final Receipt NOTHING = new Receipt(null, null);
  }

  /** Brings the channel up to date, and notifies people only if the update has an alert. */
  Receipt incidentChanged(IncidentUpdate update, Notes notes);

  /**
   * Whether a finding's reference names a message or pull request of its own, as earlier releases
   * made. Such a finding's changes still go to {@link #findingChanged}.
   */
  default boolean maintains(String reference) {
    return false;
  }
}
