package io.iamend.remediation;

/** Reads secrets. Their values must never reach a log or an exception's message. */
public interface Secrets {
  String read(String secretId);
}
