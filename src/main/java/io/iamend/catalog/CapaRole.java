package io.iamend.catalog;

import io.iamend.text.Internal;
import java.util.Arrays;
import java.util.Optional;

/**
 * The roles that clusterawsadm creates, the widest first: the control plane holds the other two
 * roles' policies as well. A role's name is a prefix, its base and a suffix.
 */
@Internal
public enum CapaRole {
  CONTROL_PLANE("capa/control-plane", "control-plane", "controlPlane", "AWSIAMRoleControlPlane"),
  CONTROLLERS("capa/controllers", "controllers", "clusterAPIControllers", "AWSIAMRoleControllers"),
  NODE("capa/node", "nodes", "nodes", "AWSIAMRoleNodes");

  /** The suffix that clusterawsadm uses unless nameSuffix is set. */
  public static final String DEFAULT_SUFFIX = ".cluster-api-provider-aws.sigs.k8s.io";

  /** The base of the bootstrap user's name. */
  public static final String BOOTSTRAP_USER = "bootstrapper";

  private final String profile;
  private final String base;
  private final String specKey;
  private final String templateId;

  CapaRole(String profile, String base, String specKey, String templateId) {
    this.profile = profile;
    this.base = base;
    this.specKey = specKey;
    this.templateId = templateId;
  }

  public static Optional<CapaRole> ofProfile(String profile) {
    return Arrays.stream(values()).filter(role -> role.profile.equals(profile)).findFirst();
  }

  public static Optional<CapaRole> ofBase(String base) {
    return Arrays.stream(values()).filter(role -> role.base.equals(base)).findFirst();
  }

  public String profile() {
    return profile;
  }

  public String base() {
    return base;
  }

  /** Its key in an AWSIAMConfiguration. */
  public String specKey() {
    return specKey;
  }

  /** Its logical id in clusterawsadm's CloudFormation template. */
  String templateId() {
    return templateId;
  }
}
