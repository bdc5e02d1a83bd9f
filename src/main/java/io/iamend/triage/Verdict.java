package io.iamend.triage;

import io.iamend.text.Coded;

/** What is to be done about a denial. The first three come with a patch. */
public enum Verdict implements Coded {
  AUTO,
  APPROVAL,
  SUGGEST,
  BLOCKED,
  UNEXPECTED,
  UNKNOWN_PRINCIPAL,
  INCOMPLETE;

  public boolean hasPatch() {
    return this == AUTO || this == APPROVAL || this == SUGGEST;
  }
}
