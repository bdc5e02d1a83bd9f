package io.iamend.triage;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.config.ManagedBy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the choice of a lasting fix depends on.
 *
 * @param principal null where the text does not name it in full
 * @param release the one that the cluster is on, declared or inferred
 * @param enabledFeatures upstream's defaults, and those that are declared or inferred
 * @param declaredManager the configuration's {@code managedBy}
 * @param permissions the catalog's entries behind the patch
 */
@Internal
public record FixRequest(
    Profile profile,
    @Nullable PrincipalArn principal,
    @Nullable String cluster,
    @Nullable Release release,
    List<String> enabledFeatures,
    @Nullable ManagedBy declaredManager,
    Evidence evidence,
    List<Permission> permissions,
    PolicyDocument patch) {

  public FixRequest {
    enabledFeatures = List.copyOf(enabledFeatures);
    permissions = List.copyOf(permissions);
  }

  /** For each permission that no enabled feature brings, one feature that would. */
  List<String> featuresToTurnOn() {
    return permissions.stream()
        .filter(permission -> !permission.comesWith(enabledFeatures))
        .map(permission -> permission.features().get(0))
        .distinct()
        .toList();
  }

  List<String> featuresNeeded() {
    return Stream.concat(enabledFeatures.stream(), featuresToTurnOn().stream()).toList();
  }
}
