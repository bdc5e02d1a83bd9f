package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads clusterawsadm's AWSIAMConfiguration. */
final class CapaSpec {
  private static final List<String> BACKENDS = List.of("secrets-manager", "ssm-parameter-store");

  /** Settings that change a role's policies in ways that no feature stands for. */
  private static final Map<String, List<String>> UNMODELLED =
      Map.of(
          "capa/controllers",
          List.of("clusterAPIControllers.allowedEC2InstanceProfiles"),
          "capa/control-plane",
          List.of(
              "clusterAPIControllers.allowedEC2InstanceProfiles",
              "controlPlane.disableCloudProviderPolicy",
              "controlPlane.disableClusterAPIControllerPolicyAttachment",
              "nodes.disableCloudProviderPolicy"),
          "capa/node",
          List.of("nodes.disableCloudProviderPolicy"));

  private CapaSpec() {}

  static ToolSpec about(List<SpecNode> configurations, Profile profile) {
    if (configurations.size() > 1) {
      throw new InputException("holds several AWSIAMConfiguration documents; expected one");
    }
    SpecNode spec = configurations.get(0).at("spec");
    List<String> backends = spec.at("secureSecretBackends").texts();
    for (String backend : backends) {
      if (!BACKENDS.contains(backend)) {
        throw new InputException(Spelling.unknown("secret backend", backend, BACKENDS));
      }
    }
    // Before EKS became a default, the switch was eks.enable.
    boolean eks = !spec.at("eks.disable").isTrue() && spec.at("eks.enable").flag().orElse(true);
    Map<String, Boolean> switches =
        Map.of(
            "assume-role", spec.at("allowAssumeRole").isTrue(),
            "csi", spec.at("controlPlane.enableCSIPolicy").isTrue(),
            "eks", eks,
            "eks-role-creation", eks && spec.at("eks.iamRoleCreation").isTrue(),
            "event-bridge", spec.at("eventBridge.enable").isTrue(),
            "s3-bucket", spec.at("s3Buckets.enable").isTrue(),
            "secrets-manager", backends.isEmpty() || backends.contains("secrets-manager"),
            "ssm-parameter-store", backends.contains("ssm-parameter-store"));

    List<String> notices = new ArrayList<>();
    for (String setting : UNMODELLED.getOrDefault(profile.name(), List.of())) {
      if (spec.at(setting).isSet()) {
        notices.add("The output does not reflect spec." + setting + ".");
      }
    }
    Bindings bindings =
        Bindings.NONE
            .with(Variable.NAME_PREFIX, spec.at("namePrefix").text().orElse(null))
            .with(Variable.NAME_SUFFIX, spec.at("nameSuffix").text().orElse(null))
            .with(Variable.PARTITION, unlessEmpty(spec.at("partition")))
            .with(Variable.REGION, unlessEmpty(spec.at("region")))
            .with(Variable.BUCKET_PREFIX, unlessEmpty(spec.at("s3Buckets.namePrefix")))
            .with(Variable.KMS_ALIAS_PREFIX, aliasPrefix(spec.at("eks.kmsAliasPrefix"), notices));
    return new ToolSpec(
        switches, bindings, List.of(), true, SpecAdditions.ofCapa(spec, profile), notices);
  }

  private static @Nullable String aliasPrefix(SpecNode setting, List<String> notices) {
    String pattern = unlessEmpty(setting);
    if (pattern != null && !pattern.endsWith("*")) {
      notices.add(
          "spec.eks.kmsAliasPrefix has no *, so clusterawsadm allows that one alias; this policy"
              + " allows every alias that starts with it.");
    }
    return pattern == null ? null : pattern.replaceFirst("\\*$", "");
  }

  private static @Nullable String unlessEmpty(SpecNode setting) {
    return setting.text().filter(text -> !text.isEmpty()).orElse(null);
  }
}
