package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import java.io.PrintWriter;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;

/** A command that calls AWS. Each failure of the SDK becomes a cause and its fix. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class AwsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  /** Rejects bad arguments before AWS is called. */
  void checkArguments() {}

  /** Does the whole job and gives the exit status, where the arguments ask for no call to AWS. */
  OptionalInt runOffline() {
    return OptionalInt.empty();
  }

  abstract int run(AwsClients clients);

  @Override
  public final Integer call() {
    checkArguments();
    return runOffline().orElseGet(this::runOnAws);
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  final void printWarning(String warning) {
    err().println("warning: " + Terminal.line(warning));
  }

  /** Says why nothing was done, and gives the exit status for that. */
  final int refuse(String reason) {
    out().flush();
    err().println("iamend: " + Terminal.line(reason));
    return Main.GAP_OR_REFUSED;
  }

  private int runOnAws() {
    AwsClients clients = AwsClients.fromEnvironment();
    try {
      clients.credentials().resolveCredentials();
    } catch (SdkClientException e) {
      throw new InputException(AwsErrors.NO_CREDENTIALS, e);
    }
    try {
      return run(clients);
    } catch (SdkException e) {
      if (AwsErrors.isDenial(e)) {
        return refuse(
            AwsErrors.describe(e)
                + ". Use credentials that allow it; docs/operating.md lists what each command needs");
      }
      throw new InputException(
          Terminal.line(AwsErrors.describe(e, "AWS in " + clients.region())), e);
    }
  }
}
