package io.iamend.triage;

import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.Program;
import io.iamend.denial.Programs;
import io.iamend.denial.Symptom;
import io.iamend.policy.PrincipalArn;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A denial and the catalog's decision on it, with the questions that the causes ask of both. */
record DeniedCall(Denial denial, Decision decision, Evidence evidence) {
  private static final Pattern INSTANCE_PROFILE =
      Pattern.compile(".*/(?:node|control-plane|apiserver|bastion)");
  private static final Set<String> OUTSIDE_PROFILE =
      Set.of(Reason.ACTION_NOT_IN_PROFILE.code(), Reason.RESOURCE_NOT_IN_PROFILE.code());

  static boolean isInstanceProfile(String profile) {
    return INSTANCE_PROFILE.matcher(profile).matches();
  }

  static boolean isInstanceSession(Denial denial) {
    boolean byWording = denial.details().shows(Symptom.INSTANCE_SESSION);
    if (!(denial.caller() instanceof Caller.Iam iam)) {
      return byWording;
    }
    // A record says how the session came about. Only a log, which lacks the path, needs the
    // wording.
    return iam.credentials() == Caller.Credentials.INSTANCE_PROFILE
        || (byWording && !iam.pathKnown());
  }

  @Nullable String action() {
    return decision.action();
  }

  boolean is(String action) {
    return action.equalsIgnoreCase(action());
  }

  boolean shows(Symptom symptom) {
    return denial.details().shows(symptom);
  }

  @Nullable PrincipalArn principal() {
    return denial.caller() instanceof Caller.Iam iam ? iam.arn() : null;
  }

  /** Whether the text has nothing at all of the caller. */
  boolean namesNoCaller() {
    return denial.caller() instanceof Caller.Unnamed unnamed
        && unnamed.name() == null
        && !String.valueOf(denial.occurrence().message()).contains("arn:");
  }

  Optional<Program> program() {
    return Programs.ofProfile(denial.details().program());
  }

  boolean isOnInstanceRole() {
    return isInstanceSession(denial) || isInstanceProfile(String.valueOf(decision.profile()));
  }

  /** Whether no release of the principal's profile holds this action on this resource. */
  boolean isOutsideProfile() {
    return OUTSIDE_PROFILE.contains(decision.reason());
  }

  boolean policiesWereRead() {
    return evidence.policies() != null;
  }
}
