package io.iamend.report;

import io.iamend.text.Internal;

/** How much of a report is shown. */
@Internal
public enum Detail {
  INCIDENTS,
  /** Each incident, uncut, and then each of its findings. */
  FINDINGS
}
