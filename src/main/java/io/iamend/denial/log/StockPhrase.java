package io.iamend.denial.log;

import io.iamend.denial.Launches;
import io.iamend.denial.log.DenialMarkers.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fixed words by which a service, an SDK or a program reports a denial without AWS's own sentence.
 * They are plain strings, because a pattern of them all would slow every start.
 *
 * @param beside what the entry must also hold, where the words alone could be anyone's
 * @param call the one call that leads to these words, if there is just one
 */
record StockPhrase(String words, String beside, Kind kind, ImpliedCall call) {
  private static final String ECR = ".dkr.ecr.";
  private static final String SECRET_KEY = "reading a secret needs kms:Decrypt on its key";

  private static final List<StockPhrase> REFUSALS =
      List.of(
          refusal("Access to KMS is not allowed", "", "kms:Decrypt", SECRET_KEY),
          refusal("ciphertext refers to a customer master key", "", "kms:Decrypt", SECRET_KEY),
          refusal(
              "Could not retrieve location for AWS bucket",
              "",
              "s3:GetBucketLocation",
              "kops was finding its state store's region"),
          new StockPhrase(
              "access denied by server while mounting",
              "efs",
              Kind.SERVICE_REFUSED,
              new ImpliedCall(
                  "elasticfilesystem:ClientMount",
                  null,
                  "mounting EFS needs elasticfilesystem:ClientMount")),
          refusal(
              Launches.TEMPLATE_REFUSAL,
              "",
              Launches.RUN_INSTANCES,
              "a launch template needs ec2:RunInstances, and often iam:PassRole and ec2:CreateTags"),
          refusal(
              "queue does not exist or you do not have access",
              "",
              null,
              "SQS words a denial as it does a missing queue"),
          refusal("403 Forbidden", ECR, "ecr:BatchGetImage", "ECR refused to serve an image"),
          refusal(
              "no basic auth credentials",
              ECR,
              "ecr:GetAuthorizationToken",
              "the node got no login for ECR"),
          refusal(
              "does not have necessary IAM creds to modify instance attribute",
              "",
              "ec2:ModifyInstanceAttribute",
              "kube-router says which call it lacks"),
          of("EKS does not have permissions to assume the associated role", Kind.REFUSAL),
          of("Client error on launch", Kind.SERVICE_REFUSED),
          of("InvalidKMSKey.InvalidState", Kind.SERVICE_REFUSED),
          of("Access Denied for bucket", Kind.SERVICE_REFUSED));

  private static final List<String> NO_CREDENTIALS =
      List.of(
          // The SDKs' credential chains.
          "NoCredentialProviders",
          "NoCredentialsError",
          "Unable to locate credentials",
          "Unable to load credentials from any",
          "Unable to load AWS credentials from any",
          "Could not load credentials from any",
          "Missing credentials in config",
          "MissingCredentialsError",
          "unable to sign request without credentials",
          "No valid credential sources",
          "Unable to get IAM security credentials",
          "failed to refresh cached credentials",
          "Error when retrieving credentials from",
          "no EC2 IMDS role found",
          "EC2RoleRequestError",
          "SharedConfigAssumeRoleError",
          "SharedConfigProfileNotExistsError",
          "The security token included in the request is invalid",
          "The security token included in the request is expired",
          "AWS was not able to validate the provided access credentials",
          // IRSA.
          "WebIdentityErr",
          "No OpenIDConnect provider found",
          "Couldn't retrieve verification key",
          "Incorrect token audience",
          "doesn't match configured thumbprint",
          "IDPCommunicationError",
          "failed to retrieve jwt from provide",
          "failed fetching WebIdentity token",
          "AssumeRoleWithWebIdentity operation: Request ARN is invalid",
          "To use web identity tokens, the 'sts' service module",
          "An IAM role must be associated with service account",
          "perhaps you meant to enable ambient credentials",
          // Pod Identity.
          "CredentialsEndpointError",
          "only loopback hosts are allowed",
          "Unsupported host '169.254.170.23'",
          "169.254.170.23 is not a valid container metadata service hostname",
          "169.254.170.23/v1/credentials) has an invalid host",
          "Get \"http://169.254.170.23/",
          "Get http://169.254.170.23/",
          "unable to fetch credentials from EKS Auth",
          "Error fetching credentials: Service account token",
          "has no service account role association",
          // A role that EKS or EC2 cannot assume.
          "were not found in the trust relationships of",
          "Trust policy of the role provided is invalid",
          "does not exist or the trusted entity is not correct");

  static final List<StockPhrase> ALL =
      Stream.concat(
              REFUSALS.stream(),
              NO_CREDENTIALS.stream().map(words -> of(words, Kind.NO_CREDENTIALS)))
          .toList();

  /**
   * Finds the words with a first letter of either case, since Go programs lower it as they wrap.
   */
  int indexIn(String text, int from) {
    String rest = words.substring(1);
    int at = text.indexOf(rest, from + 1);
    while (at > 0 && !text.regionMatches(true, at - 1, words, 0, 1)) {
      at = text.indexOf(rest, at + 1);
    }
    return at < 0 ? -1 : at - 1;
  }

  private static StockPhrase of(String words, Kind kind) {
    return new StockPhrase(words, "", kind, ImpliedCall.UNKNOWN);
  }

  private static StockPhrase refusal(
      String words, String beside, @Nullable String action, String evidence) {
    return new StockPhrase(words, beside, Kind.REFUSAL, new ImpliedCall(action, null, evidence));
  }
}
