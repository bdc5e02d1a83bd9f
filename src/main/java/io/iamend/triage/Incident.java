package io.iamend.triage;

import io.iamend.policy.PolicyDocument;
import io.iamend.text.Internal;
import io.iamend.text.Sha256;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One principal's findings that share a cause: what a person sees, approves and closes. It is
 * derived by {@link Incidents} from the findings and from IAM, and has no state of its own. Its
 * text can quote an event, so every channel must escape it.
 *
 * @param id stays the same for a principal and a diagnosis, however many findings join
 * @param diagnosis null where the denials say too little for one
 * @param verdict that of {@code patch}, or with no patch that of the findings
 * @param summary one sentence that says what is wrong
 * @param nextStep what to do, with the command where there is one
 * @param notes warnings that an approver must see, the gravest first
 * @param findings the findings' ids, sorted
 * @param patch for an outdated policy the whole gap, which does not depend on what was denied;
 *     otherwise the same as {@code deniedOnly}
 * @param deniedOnly the denied actions and their siblings
 * @param permissions the actions of the patches and of the findings, the riskiest first
 * @param unblockCommand one AWS CLI command that gives the principal {@code patch} now
 */
@Internal
public record Incident(
    String id,
    @Nullable String principal,
    @Nullable String profile,
    @Nullable String cluster,
    @Nullable DiagnosisCode diagnosis,
    Verdict verdict,
    String summary,
    String nextStep,
    List<String> notes,
    List<String> findings,
    @Nullable Offer patch,
    @Nullable Offer deniedOnly,
    List<ListedPermission> permissions,
    @Nullable LastingFix lastingFix,
    @Nullable String unblockCommand) {
  /** The start of every incident's id, which tells it from a finding's. */
  public static final String ID_PREFIX = "inc-";

  /**
   * A patch that a person can take.
   *
   * @param verdict {@code approval} where iamend may write it once it is approved; {@code suggest}
   *     where iamend must never write it; {@code auto} where each finding is applied by itself
   * @param scope the strictest governing scope; null for a suggestion
   */
  @Internal
  public record Offer(PolicyDocument document, Verdict verdict, @Nullable String scope) {}

  /**
   * One action in plain words.
   *
   * @param why the catalog's reason, as a sentence; empty where it has none
   * @param denied whether a finding shows that the action was denied
   */
  @Internal
  public record ListedPermission(String action, String why, boolean sensitive, boolean denied) {}

  public Incident {
    notes = List.copyOf(notes);
    findings = List.copyOf(findings);
    permissions = List.copyOf(permissions);
  }

  /**
   * The id of the incident that a finding belongs to. Findings with a patch, unexpected ones and
   * the rest never share an incident, because different people act on them.
   */
  public static String idOf(Decision decision) {
    String who = Objects.requireNonNullElse(decision.principal(), "profile " + decision.profile());
    String cause = decision.diagnoses().isEmpty() ? "" : decision.diagnoses().get(0).code();
    boolean patchable =
        decision.verdict().hasPatch()
            || (decision.verdict() == Verdict.BLOCKED
                && cause.equals(DiagnosisCode.OUTDATED_POLICY.code()));
    String kind = patchable ? "patch" : decision.verdict().code();
    return ID_PREFIX + Sha256.hex(who + "\n" + cause + "\n" + kind).substring(0, 12);
  }

  /** Whether the approver has a choice: the whole gap holds more than what was denied. */
  public boolean offersMoreThanDenied() {
    return patch != null && deniedOnly != null && !patch.document().equals(deniedOnly.document());
  }
}
