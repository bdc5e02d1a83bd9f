package io.iamend.denial;

import java.util.Set;

/** AWS's error codes, as CloudTrail and the SDKs spell them. */
public final class ErrorCodes {
  /** EC2's way to say that the caller lacks iam:CreateServiceLinkedRole. */
  static final String NO_SERVICE_LINKED_ROLE = "AuthFailure.ServiceLinkedRoleCreationNotPermitted";

  static final String VPC_ENDPOINT = "VpceAccessDenied";

  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "AuthFailure",
          "ExpiredToken",
          "IDPRejectedClaim",
          "IncompleteSignature",
          "InvalidAccessKeyId",
          "InvalidClientTokenId",
          "InvalidIdentityToken",
          "InvalidSignature",
          "InvalidToken",
          "MissingAuthenticationToken",
          "RequestExpired",
          "SignatureDoesNotMatch",
          "UnrecognizedClient");

  private ErrorCodes() {}

  /** Whether a policy refused the call. DryRunOperation is no denial: the call was permitted. */
  public static boolean isDenial(String code) {
    String bare = bare(code);
    return bare.startsWith("AccessDenied")
        || bare.endsWith("AccessDenied")
        || bare.endsWith("UnauthorizedOperation")
        || bare.startsWith("AuthorizationError")
        || bare.startsWith("Forbidden")
        || bare.equals(NO_SERVICE_LINKED_ROLE);
  }

  /** Whether AWS refused the credentials before it looked at any policy. */
  public static boolean isBadCredentials(String code) {
    return BAD_CREDENTIALS.contains(bare(code));
  }

  /** The code without EC2's prefix or the JSON protocols' suffix. */
  static String bare(String code) {
    int start = code.startsWith("Client.") ? "Client.".length() : 0;
    int end = code.endsWith("Exception") ? code.length() - "Exception".length() : code.length();
    return code.substring(start, end);
  }
}
