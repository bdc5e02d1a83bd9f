package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.aws.IamReader;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.iam.IamClient;

/** Reads a principal from IAM for {@code check}; apart, so that an offline check loads no SDK. */
final class LivePrincipal {
  private LivePrincipal() {}

  /** Every failure is bad input, because exit status 1 must mean that a gap was found. */
  static IamRecord read(PrincipalArn principal) {
    AwsClients clients = AwsClients.in(iamRegion(principal.partition()));
    try {
      clients.credentials().resolveCredentials();
    } catch (SdkException e) {
      throw new InputException(
          "--principal without --policy reads IAM, and there are no usable AWS credentials", e);
    }
    try (IamClient iam = clients.iam()) {
      return new IamReader(iam)
          .read(principal)
          .orElseThrow(
              () ->
                  new InputException(
                      "%s was not found; check its name, and that the credentials are of account %s"
                          .formatted(principal, principal.account())));
    } catch (SdkException e) {
      throw new InputException(
          "cannot read %s from IAM: %s".formatted(principal, Terminal.line(AwsErrors.describe(e))),
          e);
    }
  }

  // IAM has one endpoint in each partition, so the user need not set a region.
  private static Region iamRegion(String partition) {
    return switch (partition) {
      case "aws-cn" -> Region.AWS_CN_GLOBAL;
      case "aws-us-gov" -> Region.AWS_US_GOV_GLOBAL;
      default -> Region.AWS_GLOBAL;
    };
  }
}
