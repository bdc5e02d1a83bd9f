package io.iamend.triage;

import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Shell;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;

/** Commands that fetch what a denial's text leaves out. */
final class Lookups {
  private static final Duration WINDOW = Duration.ofMinutes(15);
  private static final Set<String> GLOBAL_SERVICES = Set.of("iam", "route53");

  private Lookups() {}

  /** EC2's encoded message, where there is one, says more than CloudTrail does. */
  static String best(Denial denial) {
    String encoded = denial.encodedMessage();
    return encoded == null ? cloudTrail(denial) : decode(encoded);
  }

  /** The command that tests the caller's policies, or the one that finds out who the caller was. */
  static String simulate(DeniedCall call) {
    return simulate(call, "EvalDecision");
  }

  static String simulateGuardrails(DeniedCall call) {
    return simulate(call, "[OrganizationsDecisionDetail,PermissionsBoundaryDecisionDetail]");
  }

  private static String simulate(DeniedCall call, String fields) {
    PrincipalArn principal = call.principal();
    String action = call.action();
    if (principal == null || action == null) {
      return best(call.denial());
    }
    String resource = call.denial().resource();
    return "`aws iam simulate-principal-policy --policy-source-arn %s --action-names %s%s --query %s`"
        .formatted(
            principal,
            action,
            resource == null || resource.equals("*")
                ? ""
                : " --resource-arns " + Shell.quote(resource),
            Shell.quote("EvaluationResults[]." + fields));
  }

  /** A note with the denial's authorization id, and the command that asks AWS about it. */
  static Optional<String> authorizationDetails(Denial denial) {
    String region = denial.regionOfDetails();
    String in = region == null ? "" : " --region " + Shell.quote(region);
    return Optional.ofNullable(denial.details().authorizationId())
        .map(
            id ->
                "For about a day, AWS can list every policy behind this denial: `aws iam-toolbox get-request-authorization-details --authorization-id %s%s`"
                    .formatted(Shell.quote(id), in));
  }

  private static String decode(String encodedMessage) {
    return "`aws sts decode-authorization-message --encoded-message=%s | iamend explain -`"
        .formatted(Shell.quote(encodedMessage));
  }

  private static String cloudTrail(Denial denial) {
    var command = new StringBuilder("aws cloudtrail lookup-events");
    String action = denial.action() == null ? "" : denial.action();
    String[] serviceAndName = action.split(":", 2);
    if (action.matches("s3:(Get|Put|Delete)Object.*|s3:ListBucket")) {
      return "`iamend explain s3://TRAIL_BUCKET/AWSLogs/ --since 1d` (only a trail with S3 data"
          + " events records this call)";
    }
    // These two are checked inside other calls, and have no event of their own.
    if (serviceAndName.length == 2 && !action.matches("iam:(PassRole|CreateServiceLinkedRole)")) {
      command
          .append(" --lookup-attributes ")
          .append(Shell.quote("AttributeKey=EventName,AttributeValue=" + serviceAndName[1]));
      if (GLOBAL_SERVICES.contains(serviceAndName[0])) {
        return finish(command.append(" --region us-east-1"), denial);
      }
    }
    String region = denial.occurrence().region();
    return finish(
        region == null ? command : command.append(" --region ").append(Shell.quote(region)),
        denial);
  }

  private static String finish(StringBuilder command, Denial denial) {
    Instant time = denial.occurrence().time();
    if (time == null) {
      command.append(" --max-items 2000");
    } else {
      Instant second = time.truncatedTo(ChronoUnit.SECONDS);
      command.append(" --start-time ").append(second.minus(WINDOW));
      command.append(" --end-time ").append(second.plus(WINDOW));
    }
    return "`" + command + " --output json | iamend explain -`";
  }
}
