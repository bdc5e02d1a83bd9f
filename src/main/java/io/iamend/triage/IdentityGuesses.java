package io.iamend.triage;

import io.iamend.catalog.Catalog;
import io.iamend.catalog.Profile;
import io.iamend.denial.Program;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Weighs whether a call was made under the wrong identity, and words the advice for a call that the
 * caller's profile does not hold. Only a call that could widen the caller's own reach, and that no
 * known add-on explains, is called a possible security incident.
 */
record IdentityGuesses(DeniedCall call) {
  private static final Pattern ESCALATION =
      Pattern.compile(
          "(?:iam|organizations|cloudtrail|guardduty|securityhub|config|account|sso|sts):(?!GetCallerIdentity).*"
              + "|(?:ec2|autoscaling|eks|elasticloadbalancing):(?!Describe|List).*"
              + "|ssm:(?:SendCommand|StartSession)|kms:(?:CreateGrant|PutKeyPolicy)"
              + "|s3:(?:Put|Delete)Bucket.*|lambda:(?:Create|Update|AddPermission).*");
  private static final Pattern OF_A_NODE =
      Pattern.compile("(?:ec2|ecr|ecr-public|eks-auth|ssmmessages):");
  private static final Pattern NODE_ROLE = Pattern.compile("(?i)node|worker");
  private static final Pattern CLUSTER_SECRETS = Pattern.compile("/(?:pki|secrets|backups)/");

  /** Whether a workload that should have a role of its own probably made the call. */
  boolean isPodOnInstanceRole() {
    Decision decision = call.decision();
    Program program = call.program().orElse(null);
    if (!call.isOnInstanceRole() || decision.patch() != null) {
      return false;
    }
    if (decision.profile() != null) {
      return call.isOutsideProfile() && (program == null || isAddOn()) && !isAddOnAtHome();
    }
    if (program != null) {
      return isAddOn() && !isAddOnAtHome();
    }
    // An unrecognised instance's role may simply lack what the node itself needs.
    return !OF_A_NODE.matcher(String.valueOf(call.action())).lookingAt()
        || decision.advice().holders().stream().noneMatch(name -> name.endsWith("/node"));
  }

  /** Whether an add-on got past its first calls on an instance's role, which so has its policy. */
  boolean isAddOnAtHome() {
    return call.isOnInstanceRole()
        && call.program().filter(program -> program.isLaterCall(call.action())).isPresent();
  }

  PossibleCause addOnNeedsMore() {
    return new PossibleCause(
        DiagnosisCode.MISSING_PERMISSION,
        "%s The caller seems to be %s, running on an instance's role that has only a part of its policy."
            .formatted(call.decision().advice().why(), call.program().orElseThrow().name()),
        "`iamend policy %s` prints that policy. Give it to a role of the add-on's own, or update the copy on the instance's role, which every pod there shares.%s"
            .formatted(call.denial().details().program(), securityWarning()),
        call.policiesWereRead() ? null : Lookups.simulate(call));
  }

  boolean isAddOn() {
    return call.program().filter(program -> program.runsOn() == Program.RunsOn.POD).isPresent();
  }

  PossibleCause podOnInstanceRole() {
    String who =
        call.program()
            .filter(program -> program.runsOn() == Program.RunsOn.POD)
            .map(program -> "The caller seems to be " + program.name() + ", which")
            .orElse("The usual cause is a pod that");
    return new PossibleCause(
        DiagnosisCode.WRONG_IDENTITY,
        "%sThe call was made with an instance's role. %s fell back to it for want of a role of its own."
            .formatted(call.isOutsideProfile() ? call.decision().advice().why() + " " : "", who),
        "Find the pod (`kubectl get pods -A --field-selector spec.nodeName=NODE`), give it a"
            + " service-account role with IRSA or Pod Identity, and re-create it."
            + securityWarning(),
        CredentialCauses.POD_HAS_A_ROLE);
  }

  /** How to grant what a team really means an instance's role to have. */
  PossibleCause deliberateNeed() {
    String profile = String.valueOf(call.decision().profile());
    String where = "where the role is defined";
    if (profile.startsWith("kops/")) {
      where = "under `spec.additionalPolicies` in the cluster spec";
    } else if (profile.startsWith("capa/")) {
      where = "under `extraStatements` in the AWSIAMConfiguration";
    }
    return new PossibleCause(
        DiagnosisCode.MISSING_PERMISSION,
        "Your team may mean the instance's role to have this, which gives it to every pod there.",
        "If so, add the statement %s, and list the action under `profiles` in iamend's configuration."
            .formatted(where),
        Lookups.simulate(call));
  }

  /** For a principal with a role of its own, or a node's own program, that asks for more. */
  PossibleCause needBeyondProfile() {
    return new PossibleCause(
        DiagnosisCode.MISSING_PERMISSION,
        call.decision().advice().why(),
        "The usual causes are a newer release than the catalog knows, an optional feature, or a"
            + " resource that is named otherwise than upstream expects. If the need is yours, grant"
            + " it where the principal is defined, and declare it in the configuration (`profiles`,"
            + " or the principal's `cluster` and `stateStore`)."
            + securityWarning(),
        call.policiesWereRead() ? null : Lookups.simulate(call));
  }

  /**
   * For an add-on's error that names no caller, and so cannot show a fall back to the node's role.
   */
  Optional<PossibleCause> podWithoutItsRole() {
    return call.program()
        .filter(program -> isAddOn() && call.namesNoCaller() && !program.isLaterCall(call.action()))
        .map(
            program ->
                new PossibleCause(
                    DiagnosisCode.WRONG_IDENTITY,
                    "The text does not name the caller, and the pod of %s may not be using its own role."
                        .formatted(program.name()),
                    "Check that its service account has a role through IRSA or Pod Identity, and"
                        + " that no secret or variable gives it other credentials. Then re-create the pod.",
                    CredentialCauses.POD_HAS_A_ROLE));
  }

  /**
   * Whether an add-on failed at a call that every version of its policy allows, and that it makes
   * first. An error with no action counts if it is EC2's and such a call is too.
   */
  boolean failedAtFirstCall() {
    List<String> first = call.program().map(Program::firstCalls).orElse(List.of());
    String action = call.action();
    String message = String.valueOf(call.denial().occurrence().message());
    // EC2 encodes a message for the calls that change something, and those come later.
    return action == null
        ? message.contains("UnauthorizedOperation")
            && !message.contains("Encoded authorization")
            && first.stream().anyMatch(name -> name.startsWith("ec2:"))
        : first.contains(action);
  }

  /** A controller's credentials, used for a service that the controller never calls. */
  Optional<PossibleCause> borrowedCredentials(Catalog catalog) {
    String profile = String.valueOf(call.decision().profile());
    String service = String.valueOf(call.action()).split(":", 2)[0] + ":";
    boolean foreign =
        call.program().isEmpty()
            && !profile.equals(Profile.KOPS_OPERATOR)
            && catalog.find(profile).stream()
                .flatMap(found -> found.permissions().stream())
                .noneMatch(permission -> permission.action().startsWith(service));
    if (!foreign) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.WRONG_IDENTITY,
            "%s It never calls this service, so a person or another program is probably using its credentials."
                .formatted(call.decision().advice().why()),
            "Run the command with the credentials that were meant for it." + securityWarning(),
            "`aws sts get-caller-identity`, run where the call was made."));
  }

  /**
   * Whether a controller reads something, or passes a node's role, under a name of the team's own.
   */
  private boolean isRenamedResource() {
    String action = String.valueOf(call.action());
    boolean passesNodeRole =
        call.is("iam:PassRole")
            && NODE_ROLE.matcher(String.valueOf(call.denial().resource())).find();
    return !call.isOnInstanceRole()
        && call.decision().reason().equals(Reason.RESOURCE_NOT_IN_PROFILE.code())
        && (passesNodeRole || action.startsWith("iam:Get") || action.startsWith("iam:List"));
  }

  /** A pod that fell back fails at its first calls, so its user agent excuses no later one. */
  private String securityWarning() {
    String program = call.denial().details().program();
    boolean explained =
        program != null
            && call.decision().advice().holders().contains(program)
            && call.program()
                .filter(
                    one -> one.runsOn() == Program.RunsOn.POD && !one.isLaterCall(call.action()))
                .isPresent();
    boolean alarming =
        ESCALATION.matcher(String.valueOf(call.action())).matches()
            || CLUSTER_SECRETS.matcher(String.valueOf(call.denial().resource())).find();
    return call.decision().verdict() == Verdict.UNEXPECTED
            && alarming
            && !explained
            && !isRenamedResource()
        ? " If nothing of yours explains the call, " + SecurityRelevance.WARNING + "."
        : "";
  }
}
