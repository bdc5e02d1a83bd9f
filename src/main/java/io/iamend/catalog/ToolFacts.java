package io.iamend.catalog;

import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one {@link Tool}: its names, how its principals are recognised, how it
 * numbers releases, and what a lasting fix needs to know.
 *
 * <p>Every default answers "this tool has no such thing". A caller that asks here therefore never
 * gives one tool's advice to another. For example, {@code specKey} is {@code master} for kops's
 * control plane and empty for an add-on, whose fix is found through {@code policySources}.
 */
@Internal
public interface ToolFacts {
  /** What people call the project that publishes the profile, such as "kops" or "Karpenter". */
  String title(String profile);

  /** A release as its project writes it, such as "kops 1.34.3" or "CAPA v2.7.0". */
  default String releaseName(String profile, Release release) {
    return title(profile) + " " + release;
  }

  /** The release under which the catalog files the one that a user declared. */
  default Release filedUnder(String profile, Release declared) {
    return declared;
  }

  /**
   * Every sign that the principal is one of this tool's, strongest first.
   *
   * @param name the role's or user's name, without its path
   */
  default List<Recognition> evidence(String name, @Nullable IamRecord record) {
    return List.of();
  }

  /** The name that the tool gives the profile's role, where the values are enough to tell. */
  default Optional<String> roleName(String profile, Bindings values) {
    return Optional.empty();
  }

  /** The profile's features that are off while {@code feature} is on. */
  default List<String> turnedOffBy(String feature, String profile) {
    return List.of();
  }

  /**
   * The key under which the tool's spec takes extra statements for this principal.
   *
   * @param principal null for the role that the tool itself would create
   */
  default Optional<String> specKey(String profile, @Nullable PrincipalArn principal) {
    return Optional.empty();
  }

  /** Where upstream publishes the policies to copy, for a known release and the features on. */
  default List<PolicySource> policySources(
      String profile, Release release, Collection<String> features) {
    return List.of();
  }

  /** The AWS managed policies that upstream says to attach, for the features that are on. */
  default List<ManagedPolicy> managedPolicies(String profile, Collection<String> features) {
    return List.of();
  }
}
