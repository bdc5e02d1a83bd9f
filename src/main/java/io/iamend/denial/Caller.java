package io.iamend.denial;

import io.iamend.policy.PrincipalArn;
import io.iamend.text.Coded;
import org.jspecify.annotations.Nullable;

/** Who was denied. */
public sealed interface Caller {
  /**
   * An IAM role or user: the only callers that can be patched.
   *
   * @param pathKnown false where the ARN was rebuilt from a session's, which drops the role's path
   * @param uniqueId the RoleId or UserId at the time of the call
   */
  record Iam(
      PrincipalArn arn, boolean pathKnown, @Nullable String uniqueId, Credentials credentials)
      implements Caller {
    public static Iam of(PrincipalArn arn) {
      return new Iam(arn, true, null, Credentials.OTHER);
    }
  }

  /**
   * Root, a federated user, a federation call, an AWS service or another account.
   *
   * @param type CloudTrail's userIdentity type
   */
  record Other(String type, @Nullable String name) implements Caller {}

  /**
   * Text that omits the caller or redacts part of its ARN.
   *
   * @param name the role's or user's name, where that much is whole
   */
  record Unnamed(@Nullable String name) implements Caller {}

  /** How a caller came by its session. */
  enum Credentials implements Coded {
    INSTANCE_PROFILE,
    WEB_IDENTITY,
    POD_IDENTITY,
    OTHER
  }
}
