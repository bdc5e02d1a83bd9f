package io.iamend.audit;

import io.iamend.text.Internal;
import java.time.Instant;
import java.util.List;

/**
 * The result of one audit.
 *
 * @param accounts those that were read
 * @param notes what limits the result as a whole, one sentence or two each
 */
@Internal
public record Audit(
    Instant time,
    List<String> accounts,
    List<AuditedPrincipal> principals,
    List<AuditedGrant> grants,
    List<Unreadable> unreadable,
    List<String> notes) {

  /**
   * Something that the audit should have covered and could not.
   *
   * @param subject an account's id, a principal's ARN or a stack's name
   */
  @Internal
  public record Unreadable(String subject, String reason) {}

  public Audit {
    accounts = List.copyOf(accounts);
    principals = List.copyOf(principals);
    grants = List.copyOf(grants);
    unreadable = List.copyOf(unreadable);
    notes = List.copyOf(notes);
  }

  /** Whether nothing is missing. What could not be read may lack anything, so it counts too. */
  public boolean passes() {
    return unreadable.isEmpty() && principals.stream().allMatch(one -> one.missing().isEmpty());
  }
}
