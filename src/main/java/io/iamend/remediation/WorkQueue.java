package io.iamend.remediation;

import java.util.Collection;

/** Asks a function to look at some subjects. A message says where to look, never what to do. */
public interface WorkQueue {
  void send(Collection<String> subjects);
}
