package io.iamend.triage;

import io.iamend.denial.Program;
import io.iamend.text.Internal;
import java.util.regex.Pattern;

/**
 * Tells the few findings that a security team should hear of from the many with ordinary causes.
 *
 * <p>A call outside the caller's profile is a possible security incident when it could widen the
 * caller's reach, and neither an add-on on the wrong role nor a renamed resource explains it. So a
 * node's {@code iam:CreateUser} is one, and a node's {@code dynamodb:ListTables} is not.
 */
@Internal
public final class SecurityRelevance {
  private static final String WARNING = "treat it as a security incident";
  private static final Pattern ESCALATION =
      Pattern.compile(
          "(?:iam|organizations|cloudtrail|guardduty|securityhub|config|account|sso|sts):.*"
              + "|(?:ec2|autoscaling|eks|elasticloadbalancing):(?!Describe|List).*"
              + "|ssm:(?:SendCommand|StartSession)|kms:(?:CreateGrant|PutKeyPolicy)"
              + "|s3:(?:Put|Delete)Bucket.*|lambda:(?:Create|Update|AddPermission).*");
  private static final Pattern CLUSTER_SECRETS = Pattern.compile("/(?:pki|secrets|backups)/");
  private static final Pattern READ = Pattern.compile("[\\w-]+:(?:Get|List|Describe).*");
  private static final Pattern NODE_ROLE = Pattern.compile("(?i)node|worker");

  private SecurityRelevance() {}

  /**
   * Whether no ordinary cause explains the denial. It reads the advice, so that it also holds for a
   * finding that an earlier release stored.
   */
  public static boolean isUnexplained(Decision decision) {
    return decision.verdict() == Verdict.UNEXPECTED
        && decision.advice().nextStep().contains(WARNING);
  }

  /** The sentence to add to the call's next step, with a leading space; empty for most calls. */
  static String warningFor(DeniedCall call) {
    boolean alarming =
        ESCALATION.matcher(String.valueOf(call.action())).matches()
            || CLUSTER_SECRETS.matcher(String.valueOf(call.denial().resource())).find();
    return call.decision().verdict() == Verdict.UNEXPECTED
            && alarming
            && !isAddOnsFirstCall(call)
            && !isRenamedResource(call)
        ? " If nothing of yours explains the call, " + WARNING + "."
        : "";
  }

  /**
   * A caller chooses its user agent, so it excuses only what that add-on would really try first on
   * the wrong role: a read, or any of its calls if it is one that starts with no reads.
   */
  private static boolean isAddOnsFirstCall(DeniedCall call) {
    return call.program()
        .filter(program -> program.runsOn() == Program.RunsOn.POD)
        .filter(
            program ->
                isRead(call) || program.firstCalls().stream().noneMatch(READ.asMatchPredicate()))
        .filter(
            program ->
                call.decision().advice().holders().contains(call.denial().details().program()))
        .isPresent();
  }

  /**
   * Whether a controller reads from IAM, or passes a node's role, under a name of the team's own.
   */
  private static boolean isRenamedResource(DeniedCall call) {
    boolean passesNodeRole =
        call.is("iam:PassRole")
            && NODE_ROLE.matcher(String.valueOf(call.denial().resource())).find();
    return !call.isOnInstanceRole()
        && call.decision().reason().equals(Reason.RESOURCE_NOT_IN_PROFILE.code())
        && (passesNodeRole || (isRead(call) && String.valueOf(call.action()).startsWith("iam:")));
  }

  private static boolean isRead(DeniedCall call) {
    return READ.matcher(String.valueOf(call.action())).matches();
  }
}
