package io.iamend.triage;

import io.iamend.text.Coded;

/** What keeps a patch from being automatic, gravest first. The first one is the reason code. */
enum Doubt implements Coded {
  INFERRED(Verdict.SUGGEST, "it rests on a hint, which the caller could have chosen"),
  PRINCIPAL_UNNAMED(Verdict.SUGGEST, "the text does not name the principal in full"),
  CLUSTER_UNKNOWN(Verdict.SUGGEST, "the principal's cluster is not known"),
  CAPA_OWNED_ROLE(Verdict.SUGGEST, "an inline policy would stop CAPA from deleting this EKS role"),
  EVIDENCE_DISAGREES(Verdict.APPROVAL, "the evidence about its profile or cluster disagrees"),
  SENSITIVE(Verdict.APPROVAL, "the permission is sensitive"),
  OPERATOR_PROFILE(Verdict.APPROVAL, "the kops operator is never patched automatically"),
  UPSTREAM_GAP(Verdict.APPROVAL, "upstream's own policy omits it"),
  BORROWED_VALUE(Verdict.APPROVAL, "it borrows a value from the event"),
  DROPPED_UPSTREAM(Verdict.APPROVAL, "upstream has since dropped it"),
  PRINCIPAL_NOT_LISTED(Verdict.APPROVAL, "the configuration does not list the principal's profile"),
  PRINCIPAL_RECREATED(Verdict.APPROVAL, "the principal was re-created after the denial"),
  FEATURE_NOT_DECLARED(Verdict.APPROVAL, "its feature is not declared for the principal"),
  CAUSE_UNPROVEN(Verdict.APPROVAL, "neither the denial nor the policies prove a missing Allow"),
  OVERRIDES_CONDITION(Verdict.APPROVAL, "it would outweigh a condition in a current policy"),
  OVERRIDES_LIMIT(Verdict.APPROVAL, "it would lift a limit in a current policy"),
  POLICIES_UNREAD(Verdict.APPROVAL, "it has a condition, and the current policies were not read");

  private final Verdict ceiling;
  private final String because;

  Doubt(Verdict ceiling, String because) {
    this.ceiling = ceiling;
    this.because = because;
  }

  /** The most that a scope can make of the patch. */
  Verdict ceiling() {
    return ceiling;
  }

  String because() {
    return because;
  }
}
