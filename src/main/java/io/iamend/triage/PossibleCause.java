package io.iamend.triage;

import org.jspecify.annotations.Nullable;

/**
 * One explanation of a denial, in words.
 *
 * @param remedy what to do if this is the cause
 * @param confirm the command that tells whether it is, with how to read its answer; null where the
 *     evidence has settled it, or where the remedy holds that command
 */
record PossibleCause(DiagnosisCode code, String why, String remedy, @Nullable String confirm) {
  String nextStep() {
    return confirm == null ? remedy : remedy + " To confirm: " + confirm;
  }

  /** As a note under a likelier cause, whose command is not repeated. */
  String asAlternative(PossibleCause likeliest) {
    boolean repeats = confirm != null && likeliest.nextStep().contains(confirm);
    return "Less likely, %s: %s %s"
        .formatted(
            code.code(), why, repeats ? remedy + " The same command confirms it." : nextStep());
  }
}
