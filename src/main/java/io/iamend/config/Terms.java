package io.iamend.config;

import io.iamend.text.Internal;
import io.iamend.text.Sha256;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The terms under which one patch may be granted: the strictest of the scopes that govern it.
 *
 * <p>Each action of a patch falls under the first scope that names it and the principal. Say that
 * the scope "secrets" asks for two approvals for {@code secretsmanager:Get*}, and a later scope
 * makes everything automatic. A patch of GetSecretValue and DeleteSecret is governed by both, so it
 * needs two approvals.
 *
 * @param scopes the governing scopes, in the configuration's order; never empty
 */
@Internal
public record Terms(List<Scope> scopes) {
  private static final Comparator<Scope> STRICTEST_FIRST =
      Comparator.comparing((Scope scope) -> scope.mode() == Scope.Mode.AUTO)
          .thenComparing(Scope::approvals, Comparator.reverseOrder())
          .thenComparing(scope -> scope.approvers().isEmpty())
          .thenComparing(Scope::lifetime, Comparator.nullsLast(Comparator.naturalOrder()));

  public Terms {
    scopes = List.copyOf(scopes);
    if (scopes.isEmpty()) {
      throw new IllegalArgumentException("terms need a scope");
    }
  }

  /** The name of the strictest scope, which is the one that a finding shows. */
  public String name() {
    return Collections.min(scopes, STRICTEST_FIRST).name();
  }

  public Scope.Mode mode() {
    return Collections.min(scopes, STRICTEST_FIRST).mode();
  }

  /** How many different people must approve a patch that waits. */
  public int approvals() {
    return scopes.stream().mapToInt(Scope::approvals).max().orElseThrow();
  }

  /** How long the grant lasts; null for as long as it is needed. */
  public @Nullable Duration lifetime() {
    return scopes.stream()
        .flatMap(scope -> Stream.ofNullable(scope.lifetime()))
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Groups of approvers' names. At least one approval must come from each group. */
  public List<List<String>> requiredApprovers() {
    return scopes.stream()
        .map(Scope::approvers)
        .filter(group -> !group.isEmpty())
        .distinct()
        .toList();
  }

  /** The required groups from which none of these people come. */
  public List<List<String>> groupsStillNeeded(Collection<String> approvedBy) {
    return requiredApprovers().stream()
        .filter(group -> Collections.disjoint(group, approvedBy))
        .toList();
  }

  /** Whether the approvals of these people are enough for a patch that waits. */
  public boolean areMetBy(Collection<String> approvedBy) {
    return Set.copyOf(approvedBy).size() >= approvals() && groupsStillNeeded(approvedBy).isEmpty();
  }

  /** Changes when any governing scope does. For a single scope it is that scope's own. */
  public String fingerprint() {
    List<String> each = scopes.stream().map(Scope::fingerprint).toList();
    return each.size() == 1 ? each.get(0) : Sha256.hex(String.join("\n", each));
  }
}
