package io.iamend.catalog;

import io.iamend.catalog.Recognition.Basis;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises what clusterawsadm creates, whose names are a prefix, a base and a suffix. */
final class CapaPrincipals {
  private static final String SUFFIX = CapaRole.DEFAULT_SUFFIX;
  private static final String CONTROLLERS = CapaRole.CONTROLLERS.base();

  // A custom suffix often keeps the default's end, as -dev.cluster-api-provider-aws… does.
  private static final Pattern DEFAULT_DOMAIN =
      Pattern.compile(
          "(.*)(control-plane|controllers(?!-eks)|nodes)((?:[.-].*)?"
              + Pattern.quote(SUFFIX)
              + ")");
  private static final Pattern OTHER_DOMAIN =
      Pattern.compile("(control-plane|controllers)(\\.[\\w-]+\\.[\\w.-]+)");
  private static final Pattern EKS_ROLE =
      Pattern.compile(".+-iam-service-role|.+-.+_fargate|capa_[0-9a-z]{27}");

  private record Name(String prefix, String base, String suffix) {
    String with(String otherBase) {
      return prefix + otherBase + suffix;
    }

    Optional<Recognition> recognition(Basis basis) {
      if (!Variable.NAME_PREFIX.accepts(prefix) || !Variable.NAME_SUFFIX.accepts(suffix)) {
        return Optional.empty();
      }
      Bindings bindings =
          Bindings.NONE.with(Variable.NAME_PREFIX, prefix).with(Variable.NAME_SUFFIX, suffix);
      return CapaRole.ofBase(base).map(role -> new Recognition(role.profile(), bindings, basis));
    }
  }

  private CapaPrincipals() {}

  static Optional<Recognition> byPolicyNames(String name, IamRecord record) {
    List<String> managed =
        record.policies().identity().stream()
            .filter(policy -> policy.origin() != Origin.INLINE)
            .map(NamedPolicy::name)
            .map(policy -> policy.substring(policy.lastIndexOf('/') + 1))
            .toList();
    // A role of CAPA's own stays what it is, even if somebody attached a wider policy to it.
    Optional<Recognition> own = withDefaultSuffix(name);
    if (own.isPresent()) {
      return own.filter(found -> managed.contains(name))
          .map(found -> new Recognition(found.profile(), found.bindings(), Basis.POLICY_NAMES));
    }
    // Nor does a kops role become CAPA's through a policy of another name.
    boolean namedAsKops = KopsPrincipals.byName(name, record).isPresent();
    for (CapaRole role : CapaRole.values()) {
      for (String policy : namedAsKops ? managed.stream().filter(name::equals).toList() : managed) {
        Optional<Name> parts =
            split(policy, role.base()).filter(candidate -> isCapas(candidate, name, managed));
        if (parts.isPresent()) {
          return parts.get().recognition(Basis.POLICY_NAMES);
        }
      }
    }
    return Optional.empty();
  }

  /** With a custom suffix one word in a name proves little, so a second sign is required. */
  private static boolean isCapas(Name policy, String principal, List<String> managed) {
    if (policy.suffix().endsWith(SUFFIX)) {
      return inDefaultDomain(policy.with(policy.base())).equals(Optional.of(policy));
    }
    boolean hasCompanion =
        managed.contains(policy.with(CONTROLLERS))
            && (managed.contains(policy.with("controllers-eks"))
                || (managed.contains(policy.with(CapaRole.CONTROL_PLANE.base()))
                    && managed.contains(policy.with(CapaRole.NODE.base()))));
    return hasCompanion
        || (principal.equals(policy.with(policy.base())) && policy.suffix().startsWith("."));
  }

  static Optional<Recognition> byName(String name) {
    // "nodes.DOMAIN" is left out: without IAM's record it is a kops role.
    Matcher other = OTHER_DOMAIN.matcher(name);
    return withDefaultSuffix(name)
        .or(
            () ->
                other.matches() && !name.contains(".sa.")
                    ? new Name("", other.group(1), other.group(2)).recognition(Basis.NAME)
                    : Optional.empty());
  }

  private static Optional<Recognition> withDefaultSuffix(String name) {
    if (name.endsWith(CapaRole.BOOTSTRAP_USER + SUFFIX)) {
      // The user's name ignores namePrefix and nameSuffix, so it tells neither.
      return Optional.of(
          new Recognition(CapaRole.CONTROLLERS.profile(), Bindings.NONE, Basis.NAME));
    }
    return inDefaultDomain(name).flatMap(parts -> parts.recognition(Basis.NAME));
  }

  private static Optional<Name> inDefaultDomain(String name) {
    Matcher match = DEFAULT_DOMAIN.matcher(name);
    return match.matches()
        ? Optional.of(new Name(match.group(1), match.group(2), match.group(3)))
        : Optional.empty();
  }

  private static Optional<Name> split(String name, String base) {
    int at = name.lastIndexOf(base);
    return at < 0
        ? Optional.empty()
        : Optional.of(new Name(name.substring(0, at), base, name.substring(at + base.length())));
  }

  static boolean isEksRole(String name, @Nullable IamRecord record) {
    if (EKS_ROLE.matcher(name).matches()) {
      return true;
    }
    // CAPA and kops both mark their roles as owned; only kops adds KubernetesCluster.
    return record != null
        && KopsPrincipals.byPolicyNames(name, record).isEmpty()
        && !record.tags().containsKey(KopsPrincipals.CLUSTER_TAG)
        && record.tags().entrySet().stream()
            .anyMatch(
                tag ->
                    tag.getKey().startsWith("kubernetes.io/cluster/")
                        && tag.getValue().equals("owned"));
  }
}
