package io.iamend.remediation;

/**
 * The writer's work that is about no finding. The sweep asks for it, and may not write the ledger.
 */
final class Upkeep {
  /** The subject that asks for the index to be built further. */
  static final String INDEX = "index";

  private final Ports ports;

  Upkeep(Ports ports) {
    this.ports = ports;
  }

  /** Does the work that the subject names, and says whether it names any. */
  boolean perform(String subject) {
    if (!subject.equals(INDEX)) {
      return false;
    }
    new IndexBackfill(ports).run();
    return true;
  }
}
