package io.iamend.aws;

import io.iamend.text.Internal;
import java.util.Objects;
import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Turns a failure of the AWS SDK into one line that gives the cause and what to do about it. */
@Internal
public final class AwsErrors {
  public static final String NO_CREDENTIALS =
      "found no usable AWS credentials. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and"
          + " AWS_SECRET_ACCESS_KEY; for single sign-on, run `aws sso login` first";

  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "ExpiredToken",
          "ExpiredTokenException",
          "InvalidClientTokenId",
          "InvalidSignatureException",
          "SignatureDoesNotMatch",
          "UnrecognizedClientException");

  private AwsErrors() {}

  public static String describe(SdkException failure) {
    return describe(failure, "AWS");
  }

  /** {@code destination} names what could not be reached, if that is what went wrong. */
  public static String describe(SdkException failure, String destination) {
    if (!(failure instanceof AwsServiceException answer) || answer.awsErrorDetails() == null) {
      String cause = Objects.toString(failure.rawMessage(), failure.toString());
      return cause.startsWith("Unable to load credentials")
          ? NO_CREDENTIALS
          : "cannot reach %s: %s. Check the network, AWS_REGION and AWS_ENDPOINT_URL"
              .formatted(destination, cause);
    }
    String code = codeOf(answer);
    if (BAD_CREDENTIALS.contains(code)) {
      return "AWS does not accept these credentials (%s). Renew them, or set AWS_PROFILE"
          .formatted(code);
    }
    String service = Objects.toString(answer.awsErrorDetails().serviceName(), "AWS");
    String message = Objects.toString(answer.awsErrorDetails().errorMessage(), code);
    if (isDenial(answer)) {
      return "%s denied the call (%s): %s".formatted(service, code, message);
    }
    boolean temporary = answer.isThrottlingException() || answer.statusCode() >= 500;
    return "%s answered %s: %s%s".formatted(service, code, message, temporary ? ". Try again" : "");
  }

  /** Whether AWS knew who called, and refused the call. */
  public static boolean isDenial(SdkException failure) {
    return failure instanceof AwsServiceException answer
        && !BAD_CREDENTIALS.contains(codeOf(answer))
        && (codeOf(answer).startsWith("AccessDenied") || answer.statusCode() == 403);
  }

  private static String codeOf(AwsServiceException answer) {
    var details = answer.awsErrorDetails();
    return Objects.toString(
        details == null ? null : details.errorCode(), "HTTP " + answer.statusCode());
  }
}
