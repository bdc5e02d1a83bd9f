package io.iamend.catalog;

import io.iamend.policy.IamRecord;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a principal's profile from IAM's record of it, or failing that from its name. */
public final class Recognizer {
  private Recognizer() {}

  /**
   * Tries tags, then policy names, then the name.
   *
   * @param roleOrUserName with or without its path
   */
  public static Optional<Recognition> recognize(
      Catalog catalog, String roleOrUserName, @Nullable IamRecord record) {
    String name = withoutPath(roleOrUserName);
    Optional<IamRecord> known = Optional.ofNullable(record);
    if (known.isPresent() && KopsPrincipals.isUsersServiceAccount(known.get())) {
      return Optional.empty();
    }
    // CAPA goes first, because its node role's name fits kops's pattern too.
    return known
        .flatMap(iam -> KopsPrincipals.byTags(name, iam))
        .or(() -> known.flatMap(iam -> CapaPrincipals.byPolicyNames(name, iam)))
        .or(() -> CapaPrincipals.byName(name))
        .or(() -> known.flatMap(iam -> KopsPrincipals.byPolicyNames(name, iam)))
        .or(() -> KopsPrincipals.byName(name, record))
        .filter(recognition -> catalog.profileNames().contains(recognition.profile()));
  }

  /** Whether CAPA's controllers made the role for EKS; an inline policy blocks its teardown. */
  public static boolean isCapaEksRole(String name, @Nullable IamRecord record) {
    return CapaPrincipals.isEksRole(withoutPath(name), record);
  }

  private static String withoutPath(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }
}
