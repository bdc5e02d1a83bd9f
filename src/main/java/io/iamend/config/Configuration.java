package io.iamend.config;

import io.iamend.catalog.Catalog;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A validated configuration file.
 *
 * @param catalog the bundled catalog, with the file's own profiles and permissions added
 */
public record Configuration(
    List<PrincipalEntry> principals,
    List<Scope> scopes,
    List<Approver> approvers,
    Limits limits,
    Alerts alerts,
    Catalog catalog) {
  /** The source of each permission that the configuration adds to the catalog. */
  @Internal public static final String SOURCE = "the configuration";

  /**
   * Limits on granting.
   *
   * @param approvalLifetime how long an approval stays usable
   */
  public record Limits(int autoGrantsPerHour, Duration approvalLifetime) {
    public static final Limits DEFAULT = new Limits(10, Duration.ofHours(24));
  }

  /**
   * Where findings are announced.
   *
   * @param unknownPrincipals whether unrecognised principals raise an alert, beside the digest
   * @param slackSecurityChannel takes {@code unexpected} findings instead of {@code slackChannel}
   */
  public record Alerts(
      boolean unknownPrincipals,
      @Nullable String slackChannel,
      @Nullable String slackSecurityChannel) {
    public static final Alerts DEFAULT = new Alerts(false, null, null);
  }

  public Configuration {
    principals = List.copyOf(principals);
    scopes = List.copyOf(scopes);
    approvers = List.copyOf(approvers);
  }

  /** No principals and no scopes: every patch is a suggestion. */
  public static Configuration empty(Catalog catalog) {
    return new Configuration(
        List.of(), List.of(), List.of(), Limits.DEFAULT, Alerts.DEFAULT, catalog);
  }

  /** The first entry that matches. */
  public Optional<PrincipalEntry> entryFor(PrincipalArn principal) {
    return principals.stream().filter(entry -> entry.matches(principal)).findFirst();
  }

  /**
   * The terms for a patch of these actions. Each action falls under the first scope that names it
   * and the principal. If one has no scope there are no terms, and the patch is a suggestion.
   */
  @Internal
  public Optional<Terms> termsFor(PrincipalArn principal, List<String> actions) {
    List<String> ungoverned = new ArrayList<>(actions);
    List<Scope> governing = new ArrayList<>();
    for (Scope scope : scopes) {
      // A patch's s3:Get* also falls under an earlier scope that names only s3:GetObject.
      if (scope.covers(principal, List.of()) && ungoverned.stream().anyMatch(scope::namesPartOf)) {
        governing.add(scope);
        ungoverned.removeIf(scope::covers);
      }
    }
    return governing.isEmpty() || !ungoverned.isEmpty()
        ? Optional.empty()
        : Optional.of(new Terms(governing));
  }

  /** The strictest of the scopes that govern a patch of these actions. */
  public Optional<Scope> scopeFor(PrincipalArn principal, List<String> actions) {
    return termsFor(principal, actions).map(Terms::name).flatMap(this::scopeNamed);
  }

  public Optional<Scope> scopeNamed(String name) {
    return scopes.stream().filter(scope -> scope.name().equals(name)).findFirst();
  }
}
