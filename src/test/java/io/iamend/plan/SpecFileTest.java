package io.iamend.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Variable;
import io.iamend.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("NullAway.Init") // JUnit sets the folder.
class SpecFileTest {
  private static final String CLUSTER = "kind: Cluster\nmetadata: {name: prod.example.com}\nspec: ";

  @TempDir private Path folder;

  @Test
  void takesNamesFromTheSpec() throws IOException {
    Bindings values =
        needs(
                "kops/control-plane",
                CLUSTER
                    + "{configBase: 's3://state/team/prod.example.com/', dnsZone: Z0123,"
                    + " subnets: [{zone: us-gov-west-1-xyz-1a}]}")
            .bindings();
    assertThat(
            values.fill("{{partition}} {{region}} {{state-bucket}} {{state-store}} {{dns-zone}}"))
        .isEqualTo("aws-us-gov us-gov-west-1 state state/team Z0123");
  }

  @Test
  void aZonesNameIsNoIdSoTheIdIsStillAskedFor() throws IOException {
    assertThat(needs("kops/dns-controller", CLUSTER + "{dnsZone: example.com}").unbound())
        .containsExactly(Variable.DNS_ZONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kops/node          | {networking: {kuberouter: {}}}                                          | kube-router                  | true
          kops/node          | {networking: {amazonVPC: {}}}                                           | amazon-vpc                   | true
          kops/node          | {networking: {calico: {awsSrcDstCheck: DoNothing}}}                     | calico                       | false
          kops/node          | {x: &on {allowContainerRegistry: yes}, iam: {<<: *on}}                  | container-registry           | true
          kops/control-plane | {cloudProvider: {aws: {loadBalancerController: {enabled: true}}}}       | aws-load-balancer-controller | true
          kops/control-plane | {awsLoadBalancerController: {enableWAF: true}}                          | waf                          | false
          kops/control-plane | {networking: {topology: {dns: None}}}                                   | route53                      | false
          kops/control-plane | {karpenter: {enabled: true}}                                            | node-termination-handler     | false
          kops/operator      | {subnets: [{type: Private}]}                                            | private-topology             | true
          kops/operator      | {serviceAccountIssuerDiscovery: {discoveryStore: 's3://discovery/a'}}   | irsa                         | true
          """)
  void readsSettingsThatUpstreamsScenariosLack(
      String profile, String spec, String feature, boolean on) throws IOException {
    assertThat(needs(profile, CLUSTER + spec).features().contains(feature)).isEqualTo(on);
  }

  @Test
  void flagsBeatTheFile() throws IOException {
    Selection flags =
        new Selection(
            null,
            List.of("calico"),
            List.of("kindnet"),
            Bindings.NONE.withStateStore("s3://other"));
    String spec =
        CLUSTER + "{configBase: 's3://state/prod.example.com', networking: {kindnet: {}}}";
    Needs needs = needs("kops/node", spec, flags);
    assertThat(needs.features()).containsExactly("calico");
    assertThat(needs.bindings().get(Variable.STATE_BUCKET)).contains("other");
  }

  @Test
  void choosesOneOfSeveralClustersAndOnlyItsGroups() throws IOException {
    String file =
        CLUSTER
            + "{}\n---\nkind: Cluster\nmetadata: {name: test}\nspec: {}\n---\nkind: InstanceGroup\n"
            + "metadata: {labels: {kops.k8s.io/cluster: test}}\n"
            + "spec: {role: Node, warmPool: {enableLifecycleHook: true}}\n";
    assertThatThrownBy(() -> needs("kops/node", file))
        .hasMessageContaining("choose one with --cluster");
    assertThat(needs("kops/node", file, cluster("test")).features()).containsExactly("warm-pool");
    assertThat(needs("kops/node", file, cluster("prod.example.com")).features()).isEmpty();
  }

  @Test
  void saysWhichSettingsTheOutputLeavesOut() throws IOException {
    String kops =
        CLUSTER
            + "{configBase: 's3://a1/prod.example.com', etcdClusters: [{backups: {backupStore: 's3://b1/x'}}]}";
    assertThat(needs("kops/control-plane", kops).notices())
        .anyMatch(text -> text.contains("backupStore"));
    String capa = "kind: AWSIAMConfiguration\nspec: {nodes: {disableCloudProviderPolicy: true}}";
    assertThat(needs("capa/node", capa).notices())
        .anyMatch(text -> text.contains("disableCloudProviderPolicy"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          capa/node | {}                                       | needs a document of kind AWSIAMConfiguration; found Cluster
          kops/node | {cloudProvider: gce}                     | is "gce"; expected aws
          kops/node | {iam: {allowContainerRegistry: 'maybe'}} | spec.iam.allowContainerRegistry must be true or false
          kops/node | {networking: calico}                     | spec.networking must be a mapping
          kops/node | {configBase: 's3://state/other'}         | ends in /prod.example.com
          kops/node | {configBase: 's3://*/prod.example.com'}  | is not a state store
          kops/node | {a: 1, a: 2}                             | duplicate key a
          kops/node | {iam: {{ .Values }} x}                   | render it first
          """)
  void namesTheFileAndTheFault(String profile, String spec, String message) {
    assertThatThrownBy(() -> needs(profile, CLUSTER + spec))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("spec.yaml", message);
  }

  private static Selection cluster(String name) {
    return new Selection(null, List.of(), List.of(), Bindings.NONE.with(Variable.CLUSTER, name));
  }

  private Needs needs(String profile, String text) throws IOException {
    return needs(profile, text, Selection.DEFAULTS);
  }

  private Needs needs(String profile, String text, Selection flags) throws IOException {
    Path file = Files.writeString(folder.resolve("spec.yaml"), text);
    var shape = new Planner.Shape(List.of(), false, false, null);
    return new Planner(BundledCatalog.load(), profile, flags, file, shape).needs(Bindings.NONE);
  }
}
