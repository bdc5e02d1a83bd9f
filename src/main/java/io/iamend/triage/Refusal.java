package io.iamend.triage;

/** A verdict without a patch, and its explanation. */
record Refusal(Verdict verdict, Reason reason, String why, String nextStep) implements Selection {}
