package io.iamend.denial;

import io.iamend.policy.Arn;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import io.iamend.policy.TrustRequest;
import io.iamend.text.Internal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One denied call. Whoever made it chose its resource, context, message and hints.
 *
 * @param action the IAM action, as {@code service:Name}
 * @param resource a whole ARN or {@code *}; null where it is absent, cut or redacted
 * @param context the condition keys that the record shows, such as request tags and the region
 * @param blockingPolicy the policy that the message names as the cause
 * @param encodedMessage EC2's encoded authorization message, where it is whole
 */
public record Denial(
    Caller caller,
    @Nullable String action,
    @Nullable String resource,
    Cause cause,
    RequestContext context,
    @Nullable String blockingPolicy,
    @Nullable String encodedMessage,
    Hints hints,
    Occurrence occurrence,
    Details details) {

  /** A denial with no details. */
  public Denial(
      Caller caller,
      @Nullable String action,
      @Nullable String resource,
      Cause cause,
      RequestContext context,
      @Nullable String blockingPolicy,
      @Nullable String encodedMessage,
      Hints hints,
      Occurrence occurrence) {
    this(
        caller,
        action,
        resource,
        cause,
        context,
        blockingPolicy,
        encodedMessage,
        hints,
        occurrence,
        Details.NONE);
  }

  /**
   * Where and when it happened. A log line gives little of this.
   *
   * @param account the account whose trail recorded it
   * @param message the error as AWS or the log put it, bounded in length
   */
  public record Occurrence(
      @Nullable String eventId,
      @Nullable Instant time,
      @Nullable String account,
      @Nullable String region,
      @Nullable String message) {
    public static final Occurrence UNKNOWN = new Occurrence(null, null, null, null, null);
  }

  /** A denial of which nothing more is known. */
  public static Denial of(
      Caller caller, @Nullable String action, @Nullable String resource, Cause cause) {
    return new Denial(
        caller,
        action,
        resource,
        cause,
        RequestContext.UNKNOWN,
        null,
        null,
        Hints.NONE,
        Occurrence.UNKNOWN);
  }

  /**
   * The principal whose IAM record bears on this denial: the caller, or else the role that a pod
   * asked for and was refused.
   */
  @Internal
  public @Nullable PrincipalArn principalToRead() {
    if (caller instanceof Caller.Iam iam) {
      return iam.arn();
    }
    TrustRequest request = details.trustRequest();
    return request == null ? null : request.role();
  }

  /** The cluster of a node's refused Pod Identity call, whose roles are worth reading. */
  @Internal
  public @Nullable String podIdentityCluster() {
    TrustRequest request = details.trustRequest();
    return request == null || !(caller instanceof Caller.Iam) ? null : request.clusterArn();
  }

  /** The region that keeps the details behind the authorization id, where it is known. */
  @Internal
  public @Nullable String regionOfDetails() {
    String region = occurrence.region();
    boolean global = action != null && action.startsWith("iam:");
    return global && (region == null || Arn.partitionOf(region).equals("aws"))
        ? "us-east-1"
        : region;
  }

  public Denial withCaller(Caller other) {
    return new Denial(
        other,
        action,
        resource,
        cause,
        context,
        blockingPolicy,
        encodedMessage,
        hints,
        occurrence,
        details);
  }

  @Internal
  public Denial withDetails(Details other) {
    return new Denial(
        caller,
        action,
        resource,
        cause,
        context,
        blockingPolicy,
        encodedMessage,
        hints,
        occurrence,
        other);
  }
}
