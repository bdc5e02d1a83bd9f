package io.iamend.triage;

import static io.iamend.triage.Scenario.CATALOG;
import static io.iamend.triage.Scenario.MASTERS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.compare.Baseline;
import io.iamend.compare.DeclaredFeatures;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.Coverage;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncidentsTest {
  private static final Bindings VALUES =
      Bindings.NONE
          .with(Variable.PARTITION, "aws")
          .with(Variable.CLUSTER, "prod.example.com")
          .with(Variable.DNS_ZONE, "Z0PROD")
          .with(Variable.REGION, "eu-west-1")
          .withStateStore("s3://state");
  private static final String ASK_ONCE =
      "scopes: [{name: all, principals: ['*'], actions: ['*'], mode: auto}]";
  private static final List<String> ADD_ONS =
      List.of("amazon-vpc", "aws-load-balancer-controller", "snapshot-controller");

  /** A role, with the configuration that declares its release and nothing else. */
  private record Role(String arn, Configuration config, List<Statement> held) {
    static Role on(String release, List<Statement> held) {
      return of(MASTERS, "release: " + release, held, ASK_ONCE);
    }

    static Role of(String arn, String entry, List<Statement> held, String scopes) {
      String yaml = "version: 1\nprincipals: [{match: '%s', %s}]\n%s".formatted(arn, entry, scopes);
      return new Role(arn, ConfigurationReader.parse(yaml, "test", CATALOG), held);
    }

    Evidence evidence() {
      var policy = new NamedPolicy("own", NamedPolicy.Origin.INLINE, new PolicyDocument(held));
      return Evidence.of(
          new IamRecord(
              PrincipalArn.of(arn),
              "AROA1",
              Map.of(),
              new PrincipalPolicies(List.of(policy), null)));
    }

    Finding denied(String action) {
      var denial =
          Denial.of(Caller.Iam.of(PrincipalArn.of(arn)), action, null, Cause.MISSING_ALLOW);
      return Finding.of(Triage.decide(denial, evidence(), config), denial);
    }

    List<Incident> incidents(List<String> actions) {
      return Incidents.of(actions.stream().map(this::denied).toList(), evidence(), config);
    }

    Incident incident(String... actions) {
      List<Incident> incidents = incidents(List.of(actions));
      assertThat(incidents).hasSize(1);
      return incidents.get(0);
    }
  }

  private static List<Statement> upstream(
      String profileName, String release, List<String> features) {
    Profile profile = CATALOG.profile(profileName);
    Release known = Release.of(release);
    Bindings values = VALUES.orElse(profile.defaults());
    return Baseline.of(profile, known, DeclaredFeatures.of(features).on(profile, known), values)
        .essential()
        .stream()
        .map(permission -> permission.bind(values))
        .toList();
  }

  private static List<Statement> controlPlane(String release) {
    return upstream("kops/control-plane", release, ADD_ONS);
  }

  private static List<String> newActions(List<Statement> old, List<Statement> current) {
    return new PolicyDocument(current)
        .actions().stream()
            .filter(action -> old.stream().noneMatch(s -> s.appliesTo(action)))
            .toList();
  }

  private static List<Statement> with(List<Statement> held, List<Statement> more) {
    return Stream.concat(held.stream(), more.stream()).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "kops/control-plane, 1.26.6, 1.34.3, amazon-vpc aws-load-balancer-controller snapshot-controller",
    "kops/control-plane, 1.22.6, 1.36.2, calico",
    "kops/control-plane, 1.26.6, 1.34.3, irsa",
    "kops/control-plane, 1.26.6, 1.34.3, ''",
    "kops/control-plane, 1.27.3, 1.30.4, ''",
    "kops/control-plane, 1.24.5, 1.35.2, irsa amazon-vpc",
    "kops/control-plane, 1.32.4, 1.36.2, -route53",
    "capa/controllers, 2.2.5, 2.9.3, -eks",
    "capa/controllers, 1.5.5, 2.7.0, s3-bucket",
    "addon/aws-load-balancer-controller, 2.4.7, 2.13.0, ''"
  })
  void theWholeGapIsExactlyWhatTheReleaseAdds(
      String profile, String from, String to, String features) {
    List<String> on = features.isEmpty() ? List.of() : List.of(features.split(" "));
    List<Statement> old = upstream(profile, from, on);
    List<Statement> current = upstream(profile, to, on);
    String entry = "profile: %s, release: %s, region: eu-west-1".formatted(profile, to);
    Role role = Role.of(Scenario.IAM + "role/any", entry, old, ASK_ONCE);

    List<Incident> incidents = role.incidents(newActions(old, current));

    assertThat(incidents)
        .singleElement()
        .extracting(Incident::diagnosis)
        .isEqualTo(DiagnosisCode.OUTDATED_POLICY);
    PolicyDocument patch = incidents.get(0).patch().document();
    assertThat(current).allMatch(needed -> Coverage.covers(with(old, patch.statements()), needed));
    assertThat(patch.statements()).allMatch(added -> Coverage.covers(current, added));
    assertThat(incidents.get(0).verdict()).isEqualTo(Verdict.APPROVAL);
  }

  @Test
  void laterDenialsChangeNeitherTheIdNorTheWholeGap() {
    Role role = Role.on("1.34.3", controlPlane("1.26.6"));
    List<String> denied = newActions(role.held(), controlPlane("1.34.3"));

    Incident early = role.incident(denied.get(0));
    Incident late = role.incident(denied.toArray(String[]::new));

    assertThat(late.id()).isEqualTo(early.id());
    assertThat(late.patch()).isEqualTo(early.patch());
    assertThat(early.deniedOnly().document().actions())
        .contains(denied.get(0))
        .doesNotContain(denied.get(denied.size() - 1));
    assertThat(late.deniedOnly().document().actions()).containsAll(denied);
    assertThat(early.summary())
        .isEqualTo(
            "masters.prod.example.com holds kops 1.26's policy (the same up to 1.27), and the cluster is on 1.34: %d permissions are missing, 1 denied so far.",
            early.patch().document().actions().size());
    assertThat(early.lastingFix().kind().code()).isEqualTo("rerun-tool");
    assertThat(early.permissions()).allMatch(one -> !one.why().isEmpty());
    assertThat(early.permissions())
        .isSortedAccordingTo(Comparator.comparing(one -> !one.sensitive()));
    assertThat(early.permissions()).filteredOn(Incident.ListedPermission::denied).hasSize(1);
    assertThat(IncidentJson.read(IncidentJson.write(early))).isEqualTo(early);
  }

  @Test
  void theWholeGapLeavesOutWhatTheOperatorLimitsOrDenies() {
    List<Statement> own =
        PolicyJson.parse(
                """
                [{"Effect": "Allow", "Action": "sqs:ReceiveMessage", "Resource": "arn:aws:sqs:*:*:nth"},
                 {"Effect": "Deny", "Action": "sqs:DeleteMessage", "Resource": "*"}]""")
            .statements();
    Role role = Role.on("1.34.3", with(controlPlane("1.26.6"), own));

    List<Incident> incidents =
        role.incidents(List.of("autoscaling:CompleteLifecycleAction", "sqs:ReceiveMessage"));

    assertThat(incidents.get(0).patch().document().actions())
        .contains("autoscaling:CompleteLifecycleAction")
        .noneMatch(action -> action.startsWith("sqs:"));
    assertThat(incidents.get(0).notes())
        .anyMatch(note -> note.matches("Left out.*sqs:ReceiveMessage.*"));
    assertThat(incidents.get(1).diagnosis()).isEqualTo(DiagnosisCode.MISSING_PERMISSION);
    assertThat(incidents.get(1).notes())
        .anyMatch(note -> note.contains("only on arn:aws:sqs:*:*:nth"));
  }

  @Test
  void oneActionWithNoScopeMakesTheWholeGapASuggestion() {
    String scopes =
        "scopes: [{name: queue, principals: ['*'], actions: ['sqs:*'], mode: approval}]";

    Incident incident =
        Role.of(MASTERS, "release: 1.34.3", controlPlane("1.26.6"), scopes)
            .incident("sqs:ReceiveMessage");

    assertThat(incident.patch().verdict()).isEqualTo(Verdict.SUGGEST);
    assertThat(incident.deniedOnly().scope()).isEqualTo("queue");
  }

  @Test
  void aCopyThatLacksAWholeDefaultFeatureIsOutdated() {
    List<Statement> copy = upstream("capa/node", "2.7.0", List.of("-secrets-manager"));
    Role role =
        Role.of(
            Scenario.IAM + "role/nodes" + Scenario.CAPA_SUFFIX, "release: 2.7.0", copy, ASK_ONCE);

    Incident incident = role.incident("secretsmanager:GetSecretValue");

    assertThat(incident.diagnosis()).isEqualTo(DiagnosisCode.OUTDATED_POLICY);
    assertThat(incident.patch().document().actions())
        .containsExactly("secretsmanager:DeleteSecret", "secretsmanager:GetSecretValue");
  }

  @Test
  void aRoleThatCapaOwnsGetsNoIncidentThatCouldBeWritten() {
    Role role =
        Role.of(
            Scenario.IAM + "role/shop-iam-service-role",
            "profile: eks/cluster",
            List.of(),
            ASK_ONCE);

    Incident incident = role.incident("ec2:DescribeInstances");

    assertThat(incident.offersMoreThanDenied()).isTrue();
    assertThat(incident.unblockCommand()).isNull();
    assertThat(List.of(incident.patch(), incident.deniedOnly()))
        .allMatch(offer -> offer.verdict() == Verdict.SUGGEST);
  }

  @Test
  void severalCallsOfLaterReleasesShowThatTheDeclaredOneIsStale() {
    Role role = Role.on("1.26.6", controlPlane("1.26.6"));

    Incident incident =
        role.incident(
            "ec2:GetSecurityGroupsForVpc",
            "elasticloadbalancing:DescribeListenerAttributes",
            "ec2:DescribeImages");

    assertThat(incident.diagnosis()).isEqualTo(DiagnosisCode.MISSING_PERMISSION);
    assertThat(incident.notes()).anyMatch(note -> note.contains("1.26.6, is probably stale"));
  }

  @Test
  void aFindingThatWasStoredWithNoDiagnosesGetsSome() {
    Finding finding = Role.on("1.34.3", controlPlane("1.26.6")).denied("sqs:ReceiveMessage");
    ObjectNode stored = FindingJson.write(finding);
    assertThat(FindingJson.read(stored)).isEqualTo(finding);

    stored.remove("diagnoses");

    assertThat(FindingJson.read(stored).decision().diagnoses())
        .containsExactly(DiagnosisCode.MISSING_PERMISSION);
    assertThat(FindingJson.read(stored).id()).isEqualTo(finding.id());
  }

  @Test
  void upstreamsOwnOldPolicyIsClosedToItsOwnNewOne() throws IOException {
    List<Statement> old = golden("v1.26.6");
    List<Statement> current = golden("v1.34.3");

    Incident incident =
        Role.on("1.34.3", old).incident(newActions(old, current).toArray(String[]::new));

    List<Statement> after = with(old, incident.patch().document().statements());
    assertThat(current).allMatch(needed -> Coverage.covers(after, needed));
    assertThat(incident.summary()).contains("holds kops 1.26's policy");
  }

  private static List<Statement> golden(String tag) throws IOException {
    String text =
        Files.readString(Shared.path("upstream/kops/" + tag + "/many-addons/masters.json"));
    return PolicyJson.parse(
            text.replace("aws-test", "aws")
                .replace("/tests/", "/clusters.example.com/")
                .replaceAll("(minimal|many-addons)\\.example", "prod.example"))
        .statements();
  }
}
