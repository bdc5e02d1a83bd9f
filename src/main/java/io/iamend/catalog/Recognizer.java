package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.IamRecord;
import io.iamend.policy.ServiceAccount;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a principal's profile from its name and from IAM's record of it.
 *
 * <p>Each tool reports every sign that it sees. A role that kops or clusterawsadm created keeps
 * their profile, whatever is attached to it. Any other role goes by its service account, then by
 * its policies, then by its name. A name cannot be changed and a tag can, so a tag never overrules
 * a name: {@code nodes.dev.example.com} with the tags of prod's load balancer controller is still
 * dev's node role, and the tags are reported as a disagreement.
 */
public final class Recognizer {
  private Recognizer() {}

  /**
   * The reading to go by. {@link #identify} also gives the evidence against it.
   *
   * @param roleOrUserName with or without its path
   */
  public static Optional<Recognition> recognize(
      Catalog catalog, String roleOrUserName, @Nullable IamRecord record) {
    return identify(catalog, roleOrUserName, record).chosen();
  }

  @Internal
  public static Identification identify(
      Catalog catalog, String roleOrUserName, @Nullable IamRecord record) {
    String name = withoutPath(roleOrUserName);
    List<Recognition> evidence = new ArrayList<>(createdByATool(name, record));
    // The add-ons' data is read only where it can say something.
    if (evidence.isEmpty() || (record != null && !record.serviceAccounts().isEmpty())) {
      evidence.addAll(ofAddOnsAndEks(name, record, evidence.isEmpty()));
    }
    List<String> profiles = catalog.profileNames();
    evidence.removeIf(sign -> !profiles.contains(sign.profile()));
    Optional<Recognition> chosen = choose(name, evidence);
    return new Identification(name, chosen, evidence, conflicts(name, record, evidence, chosen));
  }

  /** Whether CAPA's controllers made the role for EKS; an inline policy blocks its teardown. */
  public static boolean isCapaEksRole(String name, @Nullable IamRecord record) {
    return CapaPrincipals.isEksRole(withoutPath(name), record);
  }

  private static List<Recognition> createdByATool(String name, @Nullable IamRecord record) {
    List<Recognition> kops = Tool.KOPS.facts().evidence(name, record);
    List<Recognition> capa = Tool.CAPA.facts().evidence(name, record);
    boolean isKops =
        kops.stream()
            .anyMatch(
                sign ->
                    sign.basis() == Basis.POLICY_NAMES
                        || (sign.basis() == Basis.TAGS && fitsName(name, sign)));
    if (!capa.isEmpty() && !isKops) {
      // With a custom suffix CAPA's node role is named as kops's is, so that name is no evidence.
      Stream<Recognition> rest =
          kops.stream().filter(sign -> !sign.profile().equals(KopsRole.NODE.profile()));
      return Stream.concat(capa.stream(), rest).toList();
    }
    return Stream.concat(kops.stream(), capa.stream()).toList();
  }

  /**
   * People attach add-ons' policies to every kind of role, so those count only if it is unclaimed.
   */
  private static List<Recognition> ofAddOnsAndEks(
      String name, @Nullable IamRecord record, boolean unclaimed) {
    List<Recognition> signs = new ArrayList<>(Tool.EKS.facts().evidence(name, record));
    signs.addAll(Tool.ADDON.facts().evidence(name, record));
    List<Recognition> accounts = signs.stream().filter(Recognizer::isServiceAccount).toList();
    List<String> served = accounts.stream().map(Recognition::profile).toList();
    Stream<Recognition> weaker =
        signs.stream()
            .filter(sign -> unclaimed && !accounts.contains(sign))
            .filter(sign -> served.isEmpty() || served.contains(sign.profile()));
    return Stream.concat(accounts.stream(), weaker).toList();
  }

  private static Optional<Recognition> choose(String name, List<Recognition> evidence) {
    boolean named = evidence.stream().anyMatch(sign -> sign.basis() == Basis.NAME);
    List<Recognition> credible =
        evidence.stream()
            .filter(sign -> sign.basis() != Basis.TAGS || !named || fitsName(name, sign))
            .toList();
    if (credible.isEmpty()) {
      return Optional.empty();
    }
    Recognition first = credible.get(0);
    Bindings values = first.bindings();
    for (Recognition sign : credible) {
      values = sign.profile().equals(first.profile()) ? values.orElse(sign.bindings()) : values;
    }
    return Optional.of(new Recognition(first.profile(), values, first.basis()));
  }

  private static List<String> conflicts(
      String name,
      @Nullable IamRecord record,
      List<Recognition> evidence,
      Optional<Recognition> chosen) {
    List<String> conflicts = new ArrayList<>();
    if (record != null && chosen.isPresent()) {
      tagsAgainstTheName(record, evidence, chosen.get().profile()).ifPresent(conflicts::add);
    }
    KopsRole role = chosen.flatMap(sign -> KopsRole.ofProfile(sign.profile())).orElse(null);
    if (record == null || role == null) {
      return conflicts;
    }
    List<ServiceAccount> users = record.serviceAccounts();
    if (!users.isEmpty() && users.stream().noneMatch(role::isUsedBy)) {
      conflicts.add(
          "It serves the service account %s, which kops does not run as %s."
              .formatted(users.get(0), role.profile()));
    }
    if (chosen.filter(sign -> sign.basis() == Basis.TAGS && !fitsName(name, sign)).isPresent()) {
      conflicts.add("Its tags point to " + role.profile() + ", but kops did not give it its name.");
    }
    List<String> clusters = KopsPrincipals.taggedClusters(record).toList();
    if (clusters.size() > 1) {
      conflicts.add("Its tags name several clusters: " + String.join(", ", clusters) + ".");
    }
    return conflicts;
  }

  /**
   * Service-account tags that are too incomplete, or too foreign, to give a profile of their own.
   */
  private static Optional<String> tagsAgainstTheName(
      IamRecord record, List<Recognition> evidence, String profile) {
    boolean namedByATool =
        evidence.stream().anyMatch(sign -> sign.basis() == Basis.NAME)
            && (KopsRole.ofProfile(profile).isPresent() || CapaRole.ofProfile(profile).isPresent());
    boolean reported =
        evidence.stream()
            .anyMatch(sign -> sign.basis() == Basis.TAGS && !sign.profile().equals(profile));
    return KopsPrincipals.otherTaggedAccount(record, profile)
        .filter(account -> namedByATool && !reported)
        .map(account -> "Its tags name the service account " + account + ", which is not its own.");
  }

  private static boolean fitsName(String name, Recognition sign) {
    return sign.bindings()
        .get(Variable.CLUSTER)
        .filter(cluster -> KopsPrincipals.isNamedFor(name, sign.profile(), cluster))
        .isPresent();
  }

  private static boolean isServiceAccount(Recognition sign) {
    return (sign.basis() == Basis.TRUST_POLICY || sign.basis() == Basis.POD_IDENTITY)
        && AddOn.find(sign.profile()).filter(addOn -> addOn.tool() == Tool.ADDON).isPresent();
  }

  private static String withoutPath(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }
}
