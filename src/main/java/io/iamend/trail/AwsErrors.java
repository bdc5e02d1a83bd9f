package io.iamend.trail;

import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** The SDK's failures in a line. */
final class AwsErrors {
  private AwsErrors() {}

  static String describe(SdkException e) {
    if (e instanceof AwsServiceException service
        && service.awsErrorDetails() != null
        && service.awsErrorDetails().errorCode() != null) {
      String message = service.awsErrorDetails().errorMessage();
      return service.awsErrorDetails().errorCode() + (message == null ? "" : ": " + message);
    }
    String message = String.valueOf(e.getMessage());
    return message.startsWith("Unable to load credentials")
        ? "no AWS credentials were found; set AWS_PROFILE, or sign in with `aws sso login`"
        : message;
  }
}
