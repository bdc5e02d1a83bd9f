package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the roles that kops creates, by their tags, their inline policy and their name. */
public final class KopsPrincipals {
  static final String CLUSTER_TAG = "KubernetesCluster";

  private static final String OWNER_TAG = "kubernetes.io/cluster/";
  private static final String ACCOUNT_TAG = "service-account.kops.k8s.io/name";
  private static final String NAMESPACE_TAG = "service-account.kops.k8s.io/namespace";
  private static final Pattern HASHED = Pattern.compile(".{57}-[0-9a-v]{6}");
  private static final Pattern SERVICE_ACCOUNT = Pattern.compile("[^.]+\\.[^.]+\\.sa\\..+\\..+");

  private KopsPrincipals() {}

  /** The profile of the role whose name, before the cluster's, is {@code base}. */
  public static Optional<String> profileOf(String base) {
    return KopsRole.ofBase(base).map(KopsRole::profile);
  }

  /** What the tags, the inline policy and the name each say, in that order. */
  static List<Recognition> evidence(String name, @Nullable IamRecord record) {
    List<Recognition> evidence = new ArrayList<>();
    if (record != null) {
      byTags(name, record).ifPresent(evidence::add);
      byPolicyNames(name, record).ifPresent(evidence::add);
    }
    byName(name, record).ifPresent(evidence::add);
    return evidence;
  }

  /**
   * The service account that the role's tags name, as NAMESPACE/NAME, unless it is the profile's.
   */
  static Optional<String> otherTaggedAccount(IamRecord record, String profile) {
    return Optional.ofNullable(record.tags().get(ACCOUNT_TAG))
        .filter(name -> !taggedRole(record).map(KopsRole::profile).equals(Optional.of(profile)))
        .map(name -> record.tags().getOrDefault(NAMESPACE_TAG, "?") + "/" + name);
  }

  /** Whether kops would give this name to the profile's role in that cluster. */
  static boolean isNamedFor(String name, String profile, String cluster) {
    return KopsRole.ofProfile(profile)
        .filter(role -> role.nameIn(cluster).equalsIgnoreCase(name))
        .isPresent();
  }

  private static Optional<Recognition> byTags(String name, IamRecord record) {
    Optional<String> cluster = taggedClusters(record).findFirst();
    if (cluster.isEmpty() || !isRole(record)) {
      return Optional.empty();
    }
    // Other tools set these tags too, and they do not say which role this is.
    Optional<KopsRole> tagged =
        taggedRole(record).filter(role -> record.tags().containsKey(CLUSTER_TAG));
    return tagged
        .or(() -> namedRole(name))
        .map(role -> new Recognition(role.profile(), bound(cluster.get()), Basis.TAGS));
  }

  /** kops gives each role an inline policy of the role's own name. */
  static Optional<Recognition> byPolicyNames(String name, IamRecord record) {
    boolean hasOwnPolicy =
        record.policies().identity().stream()
            .filter(policy -> policy.origin() == NamedPolicy.Origin.INLINE)
            .anyMatch(policy -> List.of(name, "additional." + name).contains(policy.name()));
    return byName(name, record)
        .filter(found -> hasOwnPolicy)
        .map(found -> new Recognition(found.profile(), found.bindings(), Basis.POLICY_NAMES));
  }

  static Optional<Recognition> byName(String name, @Nullable IamRecord record) {
    if (record != null && !isRole(record)) {
      return Optional.empty();
    }
    return namedRole(name)
        .map(
            role ->
                new Recognition(
                    role.profile(),
                    HASHED.matcher(name).matches()
                        ? provenCluster(role, name, record)
                        : bound(name.substring(role.base().length() + 1)),
                    Basis.NAME));
  }

  private static Optional<KopsRole> namedRole(String name) {
    if (name.endsWith(CapaRole.DEFAULT_SUFFIX)) {
      return Optional.empty();
    }
    for (KopsRole role : KopsRole.values()) {
      // A user's service account may be called "nodes": nodes.NAMESPACE.sa.CLUSTER.
      if (name.startsWith(role.base() + ".")
          && (role.serviceAccount().isPresent() || !SERVICE_ACCOUNT.matcher(name).matches())
          && Variable.CLUSTER.accepts(name.substring(role.base().length() + 1))) {
        return Optional.of(role);
      }
    }
    return Optional.empty();
  }

  /** A hashed name has lost the cluster's, but it confirms one that a tag offers. */
  private static Bindings provenCluster(KopsRole role, String name, @Nullable IamRecord record) {
    return Stream.ofNullable(record)
        .flatMap(KopsPrincipals::taggedClusters)
        .filter(cluster -> role.nameIn(cluster).equals(name))
        .findFirst()
        .map(KopsPrincipals::bound)
        .orElse(Bindings.NONE);
  }

  /** The clusters that the role's tags name, KubernetesCluster's first. */
  static Stream<String> taggedClusters(IamRecord record) {
    return Stream.concat(
            Stream.ofNullable(record.tags().get(CLUSTER_TAG)),
            record.tags().entrySet().stream()
                .filter(tag -> tag.getKey().startsWith(OWNER_TAG) && tag.getValue().equals("owned"))
                .map(tag -> tag.getKey().substring(OWNER_TAG.length()))
                .sorted())
        .filter(Variable.CLUSTER::accepts)
        .distinct();
  }

  private static Optional<KopsRole> taggedRole(IamRecord record) {
    return KopsRole.ofBase(
        record.tags().get(ACCOUNT_TAG) + "." + record.tags().get(NAMESPACE_TAG) + ".sa");
  }

  private static boolean isRole(IamRecord record) {
    return record.arn().kind() == PrincipalArn.Kind.ROLE;
  }

  private static Bindings bound(String cluster) {
    return Bindings.NONE.with(Variable.CLUSTER, cluster);
  }
}
