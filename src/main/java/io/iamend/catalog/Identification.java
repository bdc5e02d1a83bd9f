package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that a principal's name and IAM's record say about its profile and cluster.
 *
 * @param name the role's or user's name, without its path
 * @param chosen the reading to go by where the configuration names no profile
 * @param evidence every reading, including those that {@code chosen} overrules
 * @param conflicts sentences about what is wrong with the record, whichever profile is taken
 */
@Internal
public record Identification(
    String name, Optional<Recognition> chosen, List<Recognition> evidence, List<String> conflicts) {
  public Identification {
    evidence = List.copyOf(evidence);
    conflicts = List.copyOf(conflicts);
  }

  /**
   * One sentence for each piece of evidence against treating the principal as this profile of this
   * cluster. Nothing may be automatic unless the list is empty.
   *
   * @param cluster the one whose name would go into a patch; null where none is known
   */
  public List<String> disagreements(String profile, @Nullable String cluster) {
    List<String> found = new ArrayList<>(conflicts);
    for (Recognition sign : evidence) {
      String other = sign.bindings().get(Variable.CLUSTER).orElse(null);
      if (!agrees(sign, profile)) {
        found.add("%s %s, not %s.".formatted(says(sign), sign.profile(), profile));
      } else if (cluster != null && other != null && !other.equals(cluster)) {
        found.add("%s the cluster %s, not %s.".formatted(says(sign), other, cluster));
      } else if (cluster != null && other == null && isHashedForAnother(sign, cluster)) {
        found.add("Its name is not the one that kops gives this role in " + cluster + ".");
      }
    }
    return found.stream().distinct().toList();
  }

  private boolean agrees(Recognition sign, String profile) {
    if (sign.profile().equals(profile)) {
      return true;
    }
    // kops runs an add-on under the service account that the add-on's own chart uses.
    if (sign.basis() == Basis.TRUST_POLICY || sign.basis() == Basis.POD_IDENTITY) {
      return AddOn.find(sign.profile()).map(AddOn::kopsProfile).equals(Optional.of(profile));
    }
    // One role can hold the policies of several profiles, so one that fits is enough.
    return sign.basis() == Basis.POLICY_NAMES
        && evidence.stream()
            .anyMatch(one -> one.basis() == Basis.POLICY_NAMES && one.profile().equals(profile));
  }

  private boolean isHashedForAnother(Recognition sign, String cluster) {
    return sign.basis() == Basis.NAME
        && KopsRole.ofProfile(sign.profile()).isPresent()
        && !KopsPrincipals.isNamedFor(name, sign.profile(), cluster);
  }

  private static String says(Recognition sign) {
    return switch (sign.basis()) {
      case TAGS -> "Its tags point to";
      case POLICY_NAMES -> "Its policies' names point to";
      case TRUST_POLICY -> "Its trust policy points to";
      case POD_IDENTITY -> "Its Pod Identity association points to";
      default -> "Its name points to";
    };
  }
}
