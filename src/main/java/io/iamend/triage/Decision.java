package io.iamend.triage;

import io.iamend.denial.Cause;
import io.iamend.policy.NamedPolicy;
import io.iamend.text.Sha256;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one denial. Its text fields can quote an event, so every channel must escape them.
 *
 * @param principal the role's or user's ARN; for other callers, whatever names them
 * @param reason a stable code for why the verdict is what it is
 * @param scope the name of the scope behind an {@code auto} or {@code approval} verdict
 * @param inferred whether the profile or the action rests on a hint
 * @param diagnoses up to three causes, the likeliest first
 */
public record Decision(
    @Nullable String principal,
    @Nullable String profile,
    @Nullable String cluster,
    @Nullable String action,
    Cause cause,
    Verdict verdict,
    String reason,
    @Nullable Patch patch,
    @Nullable String scope,
    boolean inferred,
    Advice advice,
    List<DiagnosisCode> diagnoses) {
  private static final int ID_LENGTH = 16;
  private static final int MOST_DIAGNOSES = 3;

  /**
   * The decision in words, for the person on call.
   *
   * @param nextStep what to do, with the command where there is one
   * @param notes warnings, such as a value borrowed from the event
   * @param holders the profiles that hold the action, where this principal's does not
   */
  public record Advice(String why, String nextStep, List<String> notes, List<String> holders) {
    public Advice {
      notes = List.copyOf(notes);
      holders = List.copyOf(holders);
    }
  }

  public Decision {
    if (verdict.hasPatch() != (patch != null)) {
      throw new IllegalArgumentException("verdict " + verdict.code() + " and its patch disagree");
    }
    diagnoses = diagnoses.stream().distinct().limit(MOST_DIAGNOSES).toList();
  }

  /** A decision with the diagnoses that its reason alone implies. */
  public Decision(
      @Nullable String principal,
      @Nullable String profile,
      @Nullable String cluster,
      @Nullable String action,
      Cause cause,
      Verdict verdict,
      String reason,
      @Nullable Patch patch,
      @Nullable String scope,
      boolean inferred,
      Advice advice) {
    this(
        principal,
        profile,
        cluster,
        action,
        cause,
        verdict,
        reason,
        patch,
        scope,
        inferred,
        advice,
        DiagnosisCode.impliedBy(verdict, reason));
  }

  /** The same decision, and so the same finding, with another explanation. */
  Decision withDiagnoses(List<DiagnosisCode> otherDiagnoses, Advice otherAdvice) {
    return new Decision(
        principal,
        profile,
        cluster,
        action,
        cause,
        verdict,
        reason,
        patch,
        scope,
        inferred,
        otherAdvice,
        otherDiagnoses);
  }

  /**
   * The finding's id: stable for the same principal, action and patch. With no patch the reason
   * stands in for it, so an SCP's denial and an unexpected request stay apart.
   */
  public String id() {
    return idFor(action);
  }

  /** The ids that this very patch has when another of its actions is the one denied. */
  public List<String> twinIds() {
    return patch == null
        ? List.of()
        : patch.document().actions().stream()
            .filter(other -> !other.equals(action))
            .map(this::idFor)
            .toList();
  }

  private String idFor(@Nullable String denied) {
    String outcome = patch == null ? reason : patch.document().hash();
    String who = principal == null ? "profile " + profile : principal;
    return Sha256.hex(who + "\n" + denied + "\n" + outcome).substring(0, ID_LENGTH);
  }

  /** The name of the inline policy that holds this finding's grant. */
  public String policyName() {
    return NamedPolicy.GRANT_PREFIX + id();
  }

  /** The same denial with no patch, which makes it another finding. */
  Decision withoutPatch(Verdict otherVerdict, String otherReason) {
    return new Decision(
        principal,
        profile,
        cluster,
        action,
        cause,
        otherVerdict,
        otherReason,
        null,
        null,
        inferred,
        advice,
        diagnoses);
  }

  /** The same answer about another principal, such as the role that a refused call asked for. */
  Decision withPrincipal(String other, @Nullable String itsProfile, @Nullable String itsCluster) {
    return new Decision(
        other,
        itsProfile,
        itsCluster,
        action,
        cause,
        verdict,
        reason,
        patch,
        scope,
        inferred,
        advice,
        diagnoses);
  }
}
