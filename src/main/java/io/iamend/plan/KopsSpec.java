package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.text.InputException;
import io.iamend.text.Sentences;
import io.iamend.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a kops Cluster and its instance groups. Where two paths are given, the second is
 * v1alpha3's.
 */
final class KopsSpec {
  private static final Pattern REGION_OF_ZONE = Pattern.compile("^[a-z]{2,4}(-[a-z]+){1,2}-\\d+");

  private final String name;
  private final SpecNode spec;
  private final List<SpecNode> groups;

  KopsSpec(List<SpecNode> clusters, List<SpecNode> instanceGroups, @Nullable String wanted) {
    List<String> names = clusters.stream().map(KopsSpec::nameOf).toList();
    if (wanted != null && !names.contains(wanted)) {
      throw new InputException(Spelling.unknown("cluster", wanted, names));
    }
    if (wanted == null && names.size() > 1) {
      throw new InputException("holds " + Sentences.list(names) + "; choose one with --cluster");
    }
    name = wanted == null ? names.get(0) : wanted;
    SpecNode cluster = clusters.get(names.indexOf(name));
    if (!cluster.at("apiVersion").text().orElse("kops").startsWith("kops")) {
      throw new InputException("this Cluster is not kops's; see its apiVersion");
    }
    spec = cluster.at("spec");
    if (!spec.isPresent()) {
      throw new InputException("the Cluster has no spec");
    }
    String cloud = spec.at("cloudProvider").value().textValue();
    if (cloud != null && !cloud.equalsIgnoreCase("aws")) {
      throw new InputException("spec.cloudProvider is \"" + cloud + "\"; expected aws");
    }
    groups =
        instanceGroups.stream()
            .filter(
                group -> {
                  var labels = group.at("metadata.labels").value();
                  return labels.path("kops.k8s.io/cluster").asText(name).equals(name);
                })
            .map(group -> group.at("spec"))
            .toList();
  }

  ToolSpec about(Profile profile) {
    Map<String, Boolean> switches = new HashMap<>();
    networking(switches);
    addOns(switches);
    infrastructure(switches, profile);
    if (usesIrsa()) {
      profile.turnedOffBy("irsa").forEach(feature -> switches.put(feature, false));
    }
    List<String> notices = new ArrayList<>();
    Bindings bindings = bindings(profile, notices);
    if (groups.isEmpty()) {
      notices.add(
          "The file has no InstanceGroup, so their warm pools, Spot instances and volume keys are"
              + " unknown; kops get all -o yaml prints them too.");
    }
    return new ToolSpec(
        switches,
        bindings,
        everyValue(profile),
        hasRole(profile.name()),
        SpecAdditions.ofKops(spec, name, profile),
        notices);
  }

  private void networking(Map<String, Boolean> on) {
    SpecNode network = spec.at("networking");
    boolean ipv6 =
        spec.at("nonMasqueradeCIDR", "networking.nonMasqueradeCIDR")
            .text()
            .orElse("")
            .contains(":");
    on.put("ipv6", ipv6);
    on.put("amazon-vpc", network.at("amazonvpc", "amazonVPC").isPresent());
    on.put(
        "calico",
        network.at("calico").isPresent()
            && !network.at("calico.awsSrcDstCheck").is("DoNothing")
            && !ipv6);
    on.put("cilium-eni", network.at("cilium.ipam").is("eni"));
    on.put("cilium-etcd", etcdClusters().anyMatch(etcd -> etcd.at("name").is("cilium")));
    on.put("kindnet", network.at("kindnet").isPresent());
    on.put("kube-router", network.at("kuberouter", "kubeRouter").isPresent());
    on.put("kubenet", network.at("kubenet").isPresent());
    on.put("route53", usesRoute53());
    // Behind a network load balancer, gossip nodes get their configuration from kops-controller.
    on.put(
        "gossip",
        name.endsWith(".k8s.local")
            && !hasNoDns()
            && !spec.at("api.loadBalancer.class").is("Network"));
  }

  private void addOns(Map<String, Boolean> on) {
    SpecNode balancers = loadBalancerController();
    boolean enabled = balancers.at("enabled").isTrue();
    on.put("aws-load-balancer-controller", enabled);
    on.put("waf", enabled && balancers.at("enableWAF").isTrue());
    on.put("wafv2", enabled && balancers.at("enableWAFv2").isTrue());
    on.put("shield", enabled && balancers.at("enableShield").isTrue());
    on.put("snapshot-controller", spec.at("snapshotController.enabled").isTrue());
    on.put(
        "nlb-security-groups",
        spec.at("cloudConfig.nlbSecurityGroupMode").is("Managed")
            || aws().at("nlbSecurityGroupMode").is("Managed"));
    on.put("container-registry", spec.at("iam.allowContainerRegistry").isTrue());
    on.put("ecr-pull-through", spec.at("containerd.useECRCredentialsForMirrors").isTrue());
    on.put("encryption-config", spec.at("encryptionConfig").isTrue());
    usesTerminationQueue().ifPresent(queue -> on.put("node-termination-handler", queue));
  }

  private void infrastructure(Map<String, Boolean> on, Profile profile) {
    on.put("etcd-volume-key", !etcdKeys().isEmpty());
    on.put(
        "root-volume-key",
        anyGroup(
            group ->
                group.at("manager").is("Karpenter")
                    && group
                        .at("rootVolumeEncryptionKey", "rootVolume.encryptionKey")
                        .isPresent()));
    if (!profile.name().equals(Profile.KOPS_OPERATOR)) {
      String role = profile.name().equals("kops/apiserver") ? "APIServer" : "Node";
      on.put(
          "warm-pool",
          (warmPool().at("enableLifecycleHook").isTrue() && groups.isEmpty())
              || anyGroup(group -> group.at("role").is(role) && hasWarmPoolHook(group)));
      return;
    }
    on.put("warm-pool", warmPool().isPresent() || anyGroup(g -> g.at("warmPool").isPresent()));
    on.put("external-policies", spec.at("externalPolicies").isPresent());
    on.put("permissions-boundary", spec.at("iam.permissionsBoundary").isPresent());
    on.put("irsa", spec.at("serviceAccountIssuerDiscovery.discoveryStore").isPresent());
    on.put("spot", anyGroup(group -> group.at("maxPrice", "mixedInstancesPolicy").isPresent()));
    on.put(
        "private-topology",
        subnets().anyMatch(one -> one.at("type").is("Private") || one.at("type").is("DualStack")));
    on.merge("ipv6", subnets().anyMatch(one -> one.at("ipv6CIDR").isPresent()), Boolean::logicalOr);
  }

  private boolean hasRole(String profile) {
    return switch (profile) {
      case "kops/aws-cloud-controller-manager", "kops/ebs-csi-controller" -> usesIrsa();
      case "kops/aws-load-balancer-controller" ->
          usesIrsa() && loadBalancerController().at("enabled").isTrue();
      case "kops/aws-node-termination-handler" -> usesIrsa() && usesTerminationQueue().orElse(true);
      case "kops/cert-manager" -> usesIrsa() && !certManagerZones().isEmpty();
      case "kops/cluster-autoscaler" -> usesIrsa() && spec.at("clusterAutoscaler.enabled").isTrue();
      case "kops/dns-controller" -> usesIrsa() && usesRoute53() && !usesExternalDns();
      case "kops/external-dns" -> usesIrsa() && usesRoute53() && usesExternalDns();
      case "kops/karpenter" -> usesIrsa() && spec.at("karpenter.enabled").isTrue();
      case "kops/kube-router" ->
          usesIrsa() && spec.at("networking.kuberouter", "networking.kubeRouter").isPresent();
      default -> true;
    };
  }

  private Bindings bindings(Profile profile, List<String> notices) {
    List<String> zones =
        profile.name().equals("kops/cert-manager")
            ? certManagerZones()
            : spec.at("dnsZone").text().stream().toList();
    return Bindings.NONE
        .with(Variable.CLUSTER, name)
        .withStateStore(stateStore(notices))
        .with(Variable.REGION, region())
        // dnsZone may hold the zone's name instead, which no ARN takes.
        .with(Variable.DNS_ZONE, theOne(zones, Variable.DNS_ZONE, notices))
        .with(Variable.KMS_KEY, theOne(etcdKeys(), Variable.KMS_KEY, notices))
        .with(
            Variable.DISCOVERY_BUCKET,
            spec.at("serviceAccountIssuerDiscovery.discoveryStore")
                .text()
                .filter(url -> url.startsWith("s3://"))
                .map(url -> url.split("/", -1)[2])
                .orElse(null));
  }

  private List<Bindings> everyValue(Profile profile) {
    List<String> zones =
        profile.name().equals("kops/cert-manager") ? certManagerZones() : List.of();
    return Stream.concat(each(Variable.DNS_ZONE, zones), each(Variable.KMS_KEY, etcdKeys()))
        .toList();
  }

  private static Stream<Bindings> each(Variable variable, List<String> values) {
    return values.stream()
        .filter(variable::accepts)
        .distinct()
        .map(value -> Bindings.NONE.with(variable, value));
  }

  private @Nullable String stateStore(List<String> notices) {
    String base =
        spec.at("configBase", "configStore.base").text().orElse("").replaceFirst("/$", "");
    if (!base.startsWith("s3://")) {
      return null;
    }
    if (!base.endsWith("/" + name)) {
      throw new InputException(
          "configBase is " + base + ", but the policies assume that it ends in /" + name);
    }
    Stream.concat(
            Stream.of(
                spec.at("keyStore", "configStore.keypairs"),
                spec.at("secretStore", "configStore.secrets")),
            etcdClusters().map(etcd -> etcd.at("backups.backupStore")))
        .filter(store -> store.text().filter(url -> !url.startsWith(base + "/")).isPresent())
        .forEach(
            store ->
                notices.add(
                    store.path()
                        + " is outside the cluster's state, and the output does not reach it."));
    return base.substring(0, base.length() - name.length() - 1);
  }

  private static @Nullable String theOne(
      List<String> values, Variable variable, List<String> notices) {
    List<String> usable = values.stream().filter(variable::accepts).distinct().toList();
    if (usable.size() > 1) {
      notices.add(
          "The spec has several values for %s; a policy covers only %s, and a boundary covers them all."
              .formatted(variable.flag(), usable.get(0)));
    }
    return usable.isEmpty() ? null : usable.get(0);
  }

  private @Nullable String region() {
    return subnets()
        .flatMap(subnet -> subnet.at("zone", "region").text().stream())
        .flatMap(zone -> REGION_OF_ZONE.matcher(zone).results())
        .map(MatchResult::group)
        .findFirst()
        .orElse(null);
  }

  /** Empty where the spec leaves it to the release's default. */
  private Optional<Boolean> usesTerminationQueue() {
    SpecNode handler = either("nodeTerminationHandler", "nodeTerminationHandler");
    if (!handler.at("enableSQSTerminationDraining").flag().orElse(true)) {
      return Optional.of(false);
    }
    // Karpenter handles interruptions itself, so with it the handler is no default.
    return handler
        .at("enabled")
        .flag()
        .or(() -> spec.at("karpenter.enabled").flag().filter(on -> on).map(on -> false));
  }

  private boolean hasWarmPoolHook(SpecNode group) {
    SpecNode own = group.at("warmPool.maxSize");
    return !(own.isPresent() ? own : warmPool().at("maxSize")).is("0")
        && (group.at("warmPool.enableLifecycleHook").isTrue()
            || warmPool().at("enableLifecycleHook").isTrue());
  }

  private boolean usesIrsa() {
    return spec.at("iam.useServiceAccountExternalPermissions").isTrue();
  }

  private boolean usesRoute53() {
    return !hasNoDns() && !name.endsWith(".k8s.local");
  }

  private boolean hasNoDns() {
    return spec.at("topology.dns.type", "networking.topology.dns").is("None");
  }

  private boolean usesExternalDns() {
    return spec.at("externalDns.provider", "externalDNS.provider").is("external-dns");
  }

  private List<String> certManagerZones() {
    return spec.at("certManager.hostedZoneIDs").texts();
  }

  private List<String> etcdKeys() {
    return etcdClusters()
        .flatMap(etcd -> etcd.at("etcdMembers").items().stream())
        .flatMap(member -> member.at("kmsKeyId", "kmsKeyID").text().stream())
        .toList();
  }

  private SpecNode loadBalancerController() {
    return either("awsLoadBalancerController", "loadBalancerController");
  }

  private SpecNode warmPool() {
    return either("warmPool", "warmPool");
  }

  private SpecNode either(String inSpec, String inCloudProvider) {
    return spec.at(inSpec).isPresent() ? spec.at(inSpec) : aws().at(inCloudProvider);
  }

  // In v1alpha2, cloudProvider is only a name.
  private SpecNode aws() {
    SpecNode provider = spec.at("cloudProvider");
    return provider.value().isObject() ? provider.at("aws") : SpecNode.ABSENT;
  }

  private Stream<SpecNode> etcdClusters() {
    return spec.at("etcdClusters").items().stream();
  }

  private Stream<SpecNode> subnets() {
    return spec.at("subnets", "networking.subnets").items().stream();
  }

  private boolean anyGroup(Predicate<SpecNode> test) {
    return groups.stream().anyMatch(test);
  }

  private static String nameOf(SpecNode cluster) {
    return cluster
        .at("metadata.name")
        .text()
        .orElseThrow(() -> new InputException("the Cluster has no metadata.name"));
  }
}
