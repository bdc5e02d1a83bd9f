package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises the roles that kops creates. */
public final class KopsPrincipals {
  private static final String CLUSTER_TAG = "KubernetesCluster";
  private static final String ACCOUNT_TAG = "service-account.kops.k8s.io/name";
  private static final String NAMESPACE_TAG = "service-account.kops.k8s.io/namespace";
  private static final String ADD_ON = ".kube-system.sa";
  private static final Pattern HASHED = Pattern.compile(".{57}-[0-9a-v]{6}");
  private static final Pattern SERVICE_ACCOUNT = Pattern.compile("[^.]+\\.[^.]+\\.sa\\..+\\..+");
  private static final Map<String, String> PROFILES_BY_BASE = profilesByBase();

  private KopsPrincipals() {}

  /** The profile of the role whose name, before the cluster's, is {@code base}. */
  public static Optional<String> profileOf(String base) {
    return Optional.ofNullable(PROFILES_BY_BASE.get(base));
  }

  /** Whether the role serves a workload from serviceAccountExternalPermissions, not an add-on. */
  static boolean isUsersServiceAccount(IamRecord record) {
    return record.tags().containsKey(ACCOUNT_TAG) && profileOf(taggedBase(record)).isEmpty();
  }

  static Optional<Recognition> byTags(String name, IamRecord record) {
    String cluster = record.tags().get(CLUSTER_TAG);
    if (cluster == null || !Variable.CLUSTER.accepts(cluster) || !isRole(record)) {
      return Optional.empty();
    }
    // Other tools set KubernetesCluster too, and it does not say which role this is.
    return profileOf(taggedBase(record))
        .or(
            () ->
                PROFILES_BY_BASE.keySet().stream()
                    .filter(base -> KopsNames.role(base, cluster).equals(name))
                    .findFirst()
                    .flatMap(KopsPrincipals::profileOf))
        .map(profile -> new Recognition(profile, bound(cluster), Basis.TAGS));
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
    for (var role : PROFILES_BY_BASE.entrySet()) {
      String base = role.getKey();
      // A user's service account may be called "nodes": nodes.NAMESPACE.sa.CLUSTER.
      if (!name.startsWith(base + ".")
          || (!base.endsWith(ADD_ON) && SERVICE_ACCOUNT.matcher(name).matches())) {
        continue;
      }
      String cluster = name.substring(base.length() + 1);
      if (Variable.CLUSTER.accepts(cluster)) {
        Bindings bindings =
            HASHED.matcher(name).matches() ? provenCluster(base, name, record) : bound(cluster);
        return Optional.of(new Recognition(role.getValue(), bindings, Basis.NAME));
      }
    }
    return Optional.empty();
  }

  /** A hashed name has lost the cluster's, but it confirms one that an ownership tag offers. */
  private static Bindings provenCluster(String base, String name, @Nullable IamRecord record) {
    String prefix = "kubernetes.io/cluster/";
    return Optional.ofNullable(record).stream()
        .flatMap(iam -> iam.tags().keySet().stream())
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()))
        .filter(Variable.CLUSTER::accepts)
        .filter(cluster -> KopsNames.role(base, cluster).equals(name))
        .findFirst()
        .map(KopsPrincipals::bound)
        .orElse(Bindings.NONE);
  }

  private static String taggedBase(IamRecord record) {
    return record.tags().get(ACCOUNT_TAG) + "." + record.tags().get(NAMESPACE_TAG) + ".sa";
  }

  private static boolean isRole(IamRecord record) {
    return record.arn().kind() == PrincipalArn.Kind.ROLE;
  }

  private static Bindings bound(String cluster) {
    return Bindings.NONE.with(Variable.CLUSTER, cluster);
  }

  private static Map<String, String> profilesByBase() {
    Map<String, String> profiles = new LinkedHashMap<>();
    profiles.put("masters", "kops/control-plane");
    profiles.put("nodes", "kops/node");
    profiles.put("apiservers", "kops/apiserver");
    profiles.put("bastions", "kops/bastion");
    for (String account : KopsNames.ADD_ONS) {
      String name = account.endsWith("-sa") ? account.substring(0, account.length() - 3) : account;
      profiles.put(account + ADD_ON, "kops/" + name);
    }
    return profiles;
  }
}
