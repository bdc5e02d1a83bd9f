package io.iamend.remediation;

/** Carries out people's commands. It decides for itself whether the person may give them. */
public interface Operations {
  /** A refusal is an outcome. An exception is an outage, and the command can be given again. */
  Outcome perform(Identity caller, Command command);
}
