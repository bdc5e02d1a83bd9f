package io.iamend.denial.log;

import io.iamend.denial.Actions;
import io.iamend.denial.Launches;
import io.iamend.denial.Program;
import io.iamend.policy.Arn;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the call behind an error in which AWS names no action, from the best evidence that the
 * program gave: the operation's name, then its own account of what it was doing, then an S3
 * address.
 */
final class ImpliedCalls {
  /** Go SDK v2's form, CloudFormation's, and that of a piece of a CloudTrail record. */
  private static final Pattern SDK_OPERATION =
      Pattern.compile(
          "operation error ([A-Za-z][\\w -]{1,48}): ?([A-Z][A-Za-z0-9 ]{2,96})(?:,|\\.\\.\\.|…)"
              + "|API: (\\w{2,32}):(\\w{3,96})"
              + "|\"eventSource\": ?\"([\\w.-]{1,64}+)\", ?\"eventName\": ?\"(\\w{1,96}+)\"");

  private static final Pattern CLI_OPERATION =
      Pattern.compile("when calling the ([A-Z][A-Za-z0-9 ]{2,96}?) ?operation");
  private static final Pattern S3_OPERATION = Pattern.compile("Bucket|Object|Upload");

  private static final Pattern CLAUSE_END = Pattern.compile("[:;,=]");
  private static final Pattern FAILURE =
      Pattern.compile("(?i)\\b(?:error|failed|unable|could not|cannot)\\b");

  /** Go's pkg/errors prints a cause first, and what was being done after it. */
  private static final Pattern CLAUSE_AFTER =
      Pattern.compile("request id: [\\w-]{1,64}? ?(failed to [^:;,=]{1,100}+)");

  /** Quoted names, resource ids and printed Go values, which are no part of what was being done. */
  private static final Pattern NAMES =
      Pattern.compile(
          "(?<= )(?:\"[^\" ]*+\"|'[^' ]*+'|\\([^()]*+\\)|[\\[&]\\{[^{}]*+}]?|\\w++(?:://|[-/.])[^\\s:;,]++)");

  /** How much of the text before an error can still be about it. */
  private static final int NEAR = 200;

  /** An action or an operation that the program itself spells out. */
  private static final Pattern SPELLED =
      Pattern.compile(
          "(?<![\\w/.-])([a-z][a-z0-9-]{1,31}:)?((?:[A-Z][a-z0-9]++){2,12}+)(?![\\w/])");

  private static final Pattern ASSUMING =
      Pattern.compile(
          "(?i)(?:fetching credentials|assum(?:e|ing) (?:the )?role).{0,80}AccessDenied: Access denied");

  private ImpliedCalls() {}

  static ImpliedCall of(AwsError error, KnownActions known, EntryFacts facts) {
    String itself = error.markers() + error.after();
    for (StockPhrase phrase : StockPhrase.ALL) {
      if (phrase.call().action() != null
          && phrase.indexIn(itself, 0) >= 0
          && (error.before() + itself).contains(phrase.beside())) {
        return phrase.call();
      }
    }
    String whole = AwsError.tail(error.before(), NEAR) + itself;
    if (whole.contains("with fleet error(s), Unauth")) {
      return new ImpliedCall(
          Launches.RUN_INSTANCES,
          null,
          "a fleet launches instances with its caller's ec2:RunInstances");
    }
    if (ASSUMING.matcher(whole).find()) {
      return new ImpliedCall("sts:AssumeRole", null, "the program was assuming a role");
    }
    String region = facts.region();
    boolean ec2 = error.markers().contains("Unauthorized") || error.markers().startsWith("You are");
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
    action = byWording(error, known, ec2);
    action = action == null ? byProgramsPhrase(error, facts.program(), ec2) : action;
    action = action == null ? bySpelledName(error, known) : action;
    if (action != null) {
      String resource = address == null ? null : address.arn(partition, action);
      return new ImpliedCall(action, resource, "the action is a guess from the log's wording");
    }
    action = address == null || ec2 ? null : address.action();
    return address == null || action == null
        ? ImpliedCall.UNKNOWN
        : new ImpliedCall(
            action, address.arn(partition, action), "the action follows from the s3:// address");
  }

  /**
   * Only the innermost failure counts. An outer one, such as "failed to create load balancer", can
   * stand for any of several calls.
   */
  private static @Nullable String byWording(AwsError error, KnownActions known, boolean ec2) {
    Matcher after = CLAUSE_AFTER.matcher(error.after());
    if (after.find()) {
      return known.describedBy(NAMES.matcher(after.group(1)).replaceAll(""), ec2);
    }
    List<String> clauses =
        CLAUSE_END
            .splitAsStream(NAMES.matcher(AwsError.tail(error.before(), 400)).replaceAll(" "))
            .filter(clause -> clause.chars().anyMatch(Character::isLetter))
            .toList();
    if (clauses.isEmpty()) {
      return null;
    }
    String innermost = clauses.get(clauses.size() - 1);
    String action = known.describedBy(innermost, ec2);
    // In "unable to X; trying Y: AccessDenied", the error is X's.
    boolean aside =
        clauses.size() > 1
            && !FAILURE.matcher(innermost).find()
            && error.before().contains(";" + innermost + ":");
    return aside ? known.describedBy(clauses.get(clauses.size() - 2), ec2) : action;
  }

  private static @Nullable String byProgramsPhrase(
      AwsError error, @Nullable Program program, boolean ec2) {
    String action =
        program == null ? null : program.callBehind(AwsError.tail(error.before(), NEAR));
    return action != null && action.startsWith("ec2:") == ec2 ? action : null;
  }

  /** The last known action that stands close before the error, or that ends it. */
  private static @Nullable String bySpelledName(AwsError error, KnownActions known) {
    boolean namesItAfter = error.markers().endsWith("to perform operation");
    String text =
        namesItAfter ? error.after().split("[.,:]", 2)[0] : AwsError.tail(error.before(), NEAR);
    return SPELLED
        .matcher(text)
        .results()
        .map(
            name ->
                name.group(1) == null
                    ? known.named(name.group())
                    : known.contains(name.group()) ? name.group() : null)
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private static @Nullable String byOperation(AwsError error, KnownActions known, boolean ec2) {
    MatchResult sdk = last(SDK_OPERATION, error.before());
    if (sdk != null) {
      int service = 1;
      while (sdk.group(service) == null) {
        service += 2;
      }
      return Actions.ofOperation(sdk.group(service), sdk.group(service + 1).replace(" ", ""));
    }
    Matcher cli = CLI_OPERATION.matcher(error.markers() + error.after());
    if (!cli.find() || cli.start() > 2 * error.markers().length() + " occurred ".length()) {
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
