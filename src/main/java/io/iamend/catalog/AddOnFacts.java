package io.iamend.catalog;

import io.iamend.catalog.AddOn.Use;
import io.iamend.policy.IamRecord;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is particular to the profiles that {@link AddOn}'s data describes. */
final class AddOnFacts implements ToolFacts {
  private final Tool tool;

  AddOnFacts(Tool tool) {
    this.tool = tool;
  }

  @Override
  public String title(String profile) {
    return AddOn.find(profile).map(AddOn::title).orElse(profile);
  }

  @Override
  public String releaseName(String profile, Release release) {
    return AddOn.find(profile)
        .map(addOn -> addOn.title() + " " + addOn.version(release))
        .orElse(profile + " " + release);
  }

  @Override
  public Release filedUnder(String profile, Release declared) {
    return AddOn.find(profile).filter(AddOn::byMinor).isPresent()
        ? new Release(declared.major(), declared.minor(), 0, "", 0)
        : declared;
  }

  @Override
  public List<Recognition> evidence(String name, @Nullable IamRecord record) {
    return AddOnPrincipals.evidence(tool, name, record);
  }

  /** An alternative policy is used instead of the main one. */
  @Override
  public List<String> turnedOffBy(String feature, String profile) {
    List<AddOn.Policy> policies = AddOn.find(profile).map(AddOn::policies).orElse(List.of());
    return policies.stream()
            .anyMatch(one -> one.name().equals(feature) && one.use() == Use.ALTERNATIVE)
        ? policies.stream().filter(one -> one.use() == Use.MAIN).map(AddOn.Policy::name).toList()
        : List.of();
  }

  @Override
  public List<PolicySource> policySources(
      String profile, Release release, Collection<String> features) {
    return AddOn.find(profile).stream()
        .flatMap(
            addOn ->
                addOn.policiesFor(features).stream()
                    .flatMap(policy -> source(addOn, policy, release).stream()))
        .toList();
  }

  @Override
  public List<ManagedPolicy> managedPolicies(String profile, Collection<String> features) {
    return ManagedPolicy.named(
        AddOn.find(profile).stream()
            .flatMap(addOn -> addOn.policiesFor(features).stream())
            .flatMap(policy -> policy.managedPolicies().stream())
            .distinct()
            .toList());
  }

  private static Optional<PolicySource> source(AddOn addOn, AddOn.Policy policy, Release release) {
    return policy.files().stream()
        .filter(file -> !release.isBefore(file.since()))
        .reduce((earlier, later) -> later)
        .map(
            file -> {
              boolean plain = file.path().endsWith(".json");
              String url =
                  (plain
                          ? "https://raw.githubusercontent.com/%s/%s/%s"
                          : "https://github.com/%s/blob/%s/%s")
                      .formatted(addOn.repository(), addOn.ref(), file.path());
              return new PolicySource(policy.name(), addOn.at(url, release), plain);
            });
  }
}
