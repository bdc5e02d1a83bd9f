package io.iamend.plan;

import io.iamend.catalog.CapaRole;
import io.iamend.catalog.KopsNames;
import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Profile;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import io.iamend.text.Sentences;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The permissions that a spec's author added to upstream's. A policy leaves them out, but a
 * boundary must have room for them, or it would break the cluster.
 *
 * @param inline the settings that hold statements for the profile's role
 * @param workloads by the name of each role that kops makes for a workload, its setting
 * @param attachments the settings that attach managed policies, whose statements no spec shows
 */
record SpecAdditions(
    List<SpecNode> inline, Map<String, SpecNode> workloads, List<String> attachments) {
  static final SpecAdditions NONE = new SpecAdditions(List.of(), Map.of(), List.of());

  static SpecAdditions ofKops(SpecNode spec, String cluster, Profile profile) {
    if (profile.name().equals(Profile.KOPS_OPERATOR)) {
      return NONE;
    }
    List<SpecNode> inline = new ArrayList<>();
    List<SpecNode> attached = new ArrayList<>();
    // Newer releases also take the role's own name, which differs only for the control plane.
    List<String> keys =
        KopsRole.ofProfile(profile.name()).flatMap(KopsRole::specKey).stream()
            .flatMap(key -> Stream.of(key, key.replace("master", "control-plane")).distinct())
            .toList();
    for (String key : keys) {
      inline.add(spec.at("additionalPolicies." + key));
      attached.add(spec.at("externalPolicies." + key));
    }
    Map<String, SpecNode> workloads = new LinkedHashMap<>();
    for (SpecNode account : spec.at("iam.serviceAccountExternalPermissions").items()) {
      String name = account.at("name").text().orElse("");
      String namespace = account.at("namespace").text().orElse("");
      workloads.put(
          KopsNames.serviceAccountRole(name, namespace, cluster), account.at("aws.inlinePolicy"));
      attached.add(account.at("aws.policyARNs"));
    }
    return new SpecAdditions(filled(inline), workloads, paths(attached));
  }

  static SpecAdditions ofCapa(SpecNode spec, Profile profile) {
    SpecNode role =
        CapaRole.ofProfile(profile.name())
            .map(one -> spec.at(one.specKey()))
            .orElse(SpecNode.ABSENT);
    // clusterawsadm ignores the controllers' attachments.
    List<SpecNode> attached =
        profile.name().equals("capa/controllers")
            ? List.of()
            : List.of(role.at("extraPolicyAttachments"));
    return new SpecAdditions(
        filled(List.of(role.at("extraStatements"))), Map.of(), paths(attached));
  }

  /** What the reader of a policy must be told. */
  List<String> notices() {
    List<String> settings = new ArrayList<>(paths(inline));
    settings.addAll(paths(List.copyOf(workloads.values())));
    settings.addAll(attachments);
    return settings.isEmpty()
        ? List.of()
        : List.of(
            "The output does not include what is granted by " + Sentences.list(settings) + ".");
  }

  List<Statement> statements() {
    return inline.stream().flatMap(setting -> allowsIn(setting).stream()).toList();
  }

  /** kops holds statements as JSON in a string, and clusterawsadm as a YAML list. */
  static List<Statement> allowsIn(SpecNode setting) {
    if (!setting.isSet()) {
      return List.of();
    }
    try {
      PolicyDocument document =
          setting.value().isTextual()
              ? PolicyJson.parse(setting.value().asText())
              : PolicyJson.read(setting.value());
      return OwnStatements.plainAllows(document.statements());
    } catch (InputException e) {
      throw e.in(setting.path());
    }
  }

  private static List<SpecNode> filled(List<SpecNode> settings) {
    return settings.stream().filter(SpecNode::isSet).toList();
  }

  private static List<String> paths(List<SpecNode> settings) {
    return filled(settings).stream().map(SpecNode::path).toList();
  }
}
