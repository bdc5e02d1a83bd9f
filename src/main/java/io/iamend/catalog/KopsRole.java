package io.iamend.catalog;

import io.iamend.policy.Glob;
import io.iamend.policy.ServiceAccount;
import io.iamend.text.Internal;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The roles that kops creates. A role's name is its base, a dot and the cluster's name. */
@Internal
public enum KopsRole {
  CONTROL_PLANE("kops/control-plane", "masters", "master"),
  NODE("kops/node", "nodes", "node"),
  APISERVER("kops/apiserver", "apiservers", "apiserver"),
  BASTION("kops/bastion", "bastions", "bastion"),
  CLOUD_CONTROLLER_MANAGER("aws-cloud-controller-manager"),
  LOAD_BALANCER_CONTROLLER("aws-load-balancer-controller"),
  TERMINATION_HANDLER("aws-node-termination-handler"),
  CERT_MANAGER("cert-manager"),
  CLUSTER_AUTOSCALER("cluster-autoscaler"),
  DNS_CONTROLLER("dns-controller"),
  EBS_CSI_CONTROLLER("ebs-csi-controller-sa"),
  EXTERNAL_DNS("external-dns"),
  KARPENTER("karpenter"),
  KUBE_ROUTER("kube-router");

  static final String NAMESPACE = "kube-system";

  private final String profile;
  private final String base;
  private final @Nullable String specKey;
  private final @Nullable String serviceAccount;

  KopsRole(String profile, String base, String specKey) {
    this.profile = profile;
    this.base = base;
    this.specKey = specKey;
    this.serviceAccount = null;
  }

  KopsRole(String serviceAccount) {
    this.profile = "kops/" + serviceAccount.replace("-sa", "");
    this.base = serviceAccount + "." + NAMESPACE + ".sa";
    this.specKey = null;
    this.serviceAccount = serviceAccount;
  }

  public static Optional<KopsRole> ofProfile(String profile) {
    return Arrays.stream(values()).filter(role -> role.profile.equals(profile)).findFirst();
  }

  public static Optional<KopsRole> ofBase(String base) {
    return Arrays.stream(values()).filter(role -> role.base.equals(base)).findFirst();
  }

  public String profile() {
    return profile;
  }

  /** Such as {@code masters} or {@code karpenter.kube-system.sa}. */
  public String base() {
    return base;
  }

  /** Its key in additionalPolicies. An add-on's role has none: naming one makes kops fail. */
  public Optional<String> specKey() {
    return Optional.ofNullable(specKey);
  }

  /** The service account in kube-system that uses it; empty for an instance role. */
  public Optional<String> serviceAccount() {
    return Optional.ofNullable(serviceAccount);
  }

  boolean isUsedBy(ServiceAccount account) {
    return serviceAccount != null
        && Glob.matches(account.namespace(), NAMESPACE)
        && Glob.matches(account.name(), serviceAccount);
  }

  /** The role's name in a cluster, hashed as kops hashes one that is too long. */
  public String nameIn(String cluster) {
    return KopsNames.role(base, cluster);
  }
}
