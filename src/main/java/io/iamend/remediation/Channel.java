package io.iamend.remediation;

import org.jspecify.annotations.Nullable;

/**
 * Somewhere that findings' changes are announced. Each change arrives at least once, and a
 * finding's changes arrive in order and one at a time. A method that throws is called again later.
 * A channel for people implements {@link IncidentChannel} instead.
 */
public interface Channel {
  /** A stable name, under which this channel's progress is stored. */
  String name();

  /**
   * Announces one change.
   *
   * @param finding as it stands now, which can be later than {@code change}
   * @param reference what the last call for this finding returned; null at first
   * @return a short text to keep, such as a message's id or a pull request's address
   */
  @Nullable String findingChanged(
      TrackedFinding finding, Transition change, @Nullable String reference);

  /** Whether its reference is a pull request's address, which the channels after it are told. */
  default boolean opensPullRequests() {
    return false;
  }

  /** Shows a new count or pull request where the channel has a reference. It must alert nobody. */
  default void refresh(TrackedFinding finding, String reference) {}

  /** Announces a pause or a resume. */
  default void stackChanged(Transition change) {}

  /** Sends the daily summary of denials by unknown principals. */
  default void digest(Digest digest) {}

  /** Tells people that another channel has failed, and needs one of them. */
  default void deliveryFailed(DeliveryFailure failure) {}

  /**
   * The secret and parameters that deliveries depend on, as text. Only a short hash of it is
   * stored. When that changes, a delivery that is backing off is tried at once.
   */
  default String settings() {
    return "";
  }
}
