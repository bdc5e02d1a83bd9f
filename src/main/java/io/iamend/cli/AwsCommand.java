package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** A command that calls AWS. Each failure of the SDK becomes a cause and its fix. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class AwsCommand implements Callable<Integer> {
  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "ExpiredToken",
          "ExpiredTokenException",
          "InvalidClientTokenId",
          "InvalidSignatureException",
          "SignatureDoesNotMatch",
          "UnrecognizedClientException");

  @Spec private CommandSpec spec;

  /** Rejects bad arguments before AWS is called. */
  void checkArguments() {}

  abstract int run(AwsClients clients);

  @Override
  public final Integer call() {
    checkArguments();
    AwsClients clients = AwsClients.fromEnvironment();
    requireCredentials(clients);
    try {
      return run(clients);
    } catch (AwsServiceException e) {
      return explain(e);
    } catch (SdkClientException e) {
      throw new InputException(
          "cannot reach AWS in %s: %s. Check the network, AWS_REGION and AWS_ENDPOINT_URL"
              .formatted(clients.region(), e.rawMessage()),
          e);
    }
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** Says why nothing was done, and gives the exit status for that. */
  final int refuse(String reason) {
    out().flush();
    err().println("iamend: " + Terminal.line(reason));
    return Main.GAP_OR_REFUSED;
  }

  private static void requireCredentials(AwsClients clients) {
    try {
      clients.credentials().resolveCredentials();
    } catch (SdkClientException e) {
      throw new InputException(
          "found no usable AWS credentials. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and"
              + " AWS_SECRET_ACCESS_KEY; for single sign-on, run `aws sso login` first",
          e);
    }
  }

  private int explain(AwsServiceException failure) {
    var details = failure.awsErrorDetails();
    String code = Objects.toString(details.errorCode(), "HTTP " + failure.statusCode());
    String message = Terminal.line(Objects.toString(details.errorMessage(), code));
    if (BAD_CREDENTIALS.contains(code)) {
      throw new InputException(
          "AWS does not accept these credentials (%s). Renew them, or set AWS_PROFILE"
              .formatted(code),
          failure);
    }
    if (code.startsWith("AccessDenied") || failure.statusCode() == 403) {
      return refuse(
          "%s denied the call: %s. Use credentials that allow it; docs/commands.md has the policy"
              .formatted(details.serviceName(), message));
    }
    String advice =
        failure.isThrottlingException() || failure.statusCode() >= 500 ? ". Try again" : "";
    throw new InputException(
        "%s answered %s: %s%s".formatted(details.serviceName(), code, message, advice), failure);
  }
}
