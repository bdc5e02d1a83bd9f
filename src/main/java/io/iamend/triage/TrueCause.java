package io.iamend.triage;

import io.iamend.config.Configuration;
import io.iamend.denial.Denial;

/** Names the causes of a denial that need no comparison of policies with a release. */
final class TrueCause {
  private TrueCause() {}

  static Decision apply(Decision decision, Denial denial, Evidence evidence, Configuration config) {
    return decision;
  }
}
