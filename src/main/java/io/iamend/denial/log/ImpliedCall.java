package io.iamend.denial.log;

import io.iamend.denial.Actions;
import io.iamend.policy.Arn;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The call behind an error in which AWS names no action, from the best evidence that the program
 * gave: the operation's name, then an S3 address, then its own account of what it was doing.
 *
 * @param evidence where the action came from, in words
 */
record ImpliedCall(@Nullable String action, @Nullable String resource, @Nullable String evidence) {
  static final ImpliedCall UNKNOWN = new ImpliedCall(null, null, null);

  /** Go SDK v2's form, then CloudFormation's. */
  private static final Pattern SDK_OPERATION =
      Pattern.compile(
          "operation error ([A-Za-z][\\w -]{1,48}): ?([A-Z][A-Za-z0-9 ]{2,96}),"
              + "|API: (\\w{2,32}):(\\w{3,96})");

  private static final Pattern CLI_OPERATION =
      Pattern.compile("when calling the ([A-Z][A-Za-z0-9 ]{2,96}?) ?operation");
  private static final Pattern S3_OPERATION = Pattern.compile("Bucket|Object|Upload");

  /** The last thing that a program says before the error's code. */
  private static final Pattern LAST_CLAUSE = Pattern.compile("([^:;,=]{1,200}+)[:,] ?\"?$");

  /** Quoted names and resource ids, which are no part of what was being done. */
  private static final Pattern NAMES =
      Pattern.compile("(?<= )(?:\"[^\" ]*+\"|'[^' ]*+'|\\([^)]*+\\)|\\S*?[a-z0-9][-/.]\\S++)");

  static ImpliedCall of(AwsError error, KnownActions known, @Nullable String region) {
    boolean ec2 = error.signs().contains("Unauthorized") || error.signs().startsWith("You are");
    S3Address address = S3Address.lastIn(error.before());
    String partition = region == null ? "aws" : Arn.partitionOf(region);
    String action = byOperation(error, known, ec2);
    if (action != null) {
      String resource = address == null ? null : address.arn(partition, action);
      return new ImpliedCall(action, resource, "the action is that of the operation in the log");
    }
    if (error.before().contains("WebIdentityErr")) {
      return new ImpliedCall(
          "sts:AssumeRoleWithWebIdentity", null, "the error is the web identity provider's");
    }
    action = address == null || ec2 ? null : address.action();
    if (address != null && action != null) {
      return new ImpliedCall(
          action, address.arn(partition, action), "the action follows from the s3:// address");
    }
    MatchResult clause = last(LAST_CLAUSE, AwsError.tail(error.before(), 256));
    action =
        clause == null
            ? null
            : known.describedBy(NAMES.matcher(clause.group(1)).replaceAll(""), ec2);
    return action == null
        ? UNKNOWN
        : new ImpliedCall(action, null, "the action is a guess from the log's wording");
  }

  private static @Nullable String byOperation(AwsError error, KnownActions known, boolean ec2) {
    MatchResult sdk = last(SDK_OPERATION, error.before());
    if (sdk != null) {
      int service = sdk.group(1) == null ? 3 : 1;
      return Actions.ofOperation(sdk.group(service), sdk.group(service + 1).replace(" ", ""));
    }
    var cli = CLI_OPERATION.matcher(error.signs() + error.after());
    if (!cli.find() || cli.start() > 2 * error.signs().length() + 8) {
      return null;
    }
    String operation = cli.group(1).replace(" ", "");
    if (ec2 || (S3_OPERATION.matcher(operation).find() && !operation.contains("Layer"))) {
      return Actions.ofOperation(ec2 ? "ec2" : "s3", operation);
    }
    return operation.startsWith("AssumeRole") || operation.equals("GetCallerIdentity")
        ? Actions.ofOperation("sts", operation)
        : known.named(operation);
  }

  private static @Nullable MatchResult last(Pattern pattern, String text) {
    return pattern.matcher(text).results().reduce((earlier, later) -> later).orElse(null);
  }
}
