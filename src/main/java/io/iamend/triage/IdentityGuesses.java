package io.iamend.triage;

import io.iamend.catalog.Catalog;
import io.iamend.catalog.Profile;
import io.iamend.denial.Program;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Weighs whether a call was made under the wrong identity, and words the advice for a call that the
 * caller's profile does not hold.
 */
record IdentityGuesses(DeniedCall call) {
  private static final Pattern OF_A_NODE =
      Pattern.compile("(?:ec2|ecr|ecr-public|eks-auth|ssmmessages):");
  private static final Pattern CHANGES_ACCESS =
      Pattern.compile("(?:iam|organizations|cloudtrail|sso):(?!Get|List|Describe|Lookup|PassRole)");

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
            .formatted(call.denial().details().program(), SecurityRelevance.warningFor(call)),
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
            + SecurityRelevance.warningFor(call),
        CredentialCauses.POD_HAS_A_ROLE);
  }

  /**
   * How to grant what a team really means an instance's role to have. An action that would let
   * every pod change who has access, or stop the trail, is never proposed.
   */
  Optional<PossibleCause> deliberateNeed() {
    if (CHANGES_ACCESS.matcher(String.valueOf(call.action())).lookingAt()) {
      return Optional.empty();
    }
    String profile = String.valueOf(call.decision().profile());
    String where = "where the role is defined";
    if (profile.startsWith("kops/")) {
      where = "under `spec.additionalPolicies` in the cluster spec";
    } else if (profile.startsWith("capa/")) {
      where = "under `extraStatements` in the AWSIAMConfiguration";
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.MISSING_PERMISSION,
            "Your team may mean the instance's role to have this, which gives it to every pod there.",
            "If so, add the statement %s, and list the action under `profiles` in iamend's configuration."
                .formatted(where),
            Lookups.simulate(call)));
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
            + SecurityRelevance.warningFor(call),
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
            && first.stream().anyMatch(name -> name.startsWith("ec2:Describe"))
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
            "Run the command with the credentials that were meant for it."
                + SecurityRelevance.warningFor(call),
            "`aws sts get-caller-identity`, run where the call was made."));
  }
}
