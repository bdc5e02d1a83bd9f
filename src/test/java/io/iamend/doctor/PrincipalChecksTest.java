package io.iamend.doctor;

import static io.iamend.setup.Fleet.IAM;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.aws.SelfReport.Declared;
import io.iamend.boundary.Boundaries;
import io.iamend.config.Configuration;
import io.iamend.doctor.PrincipalReadiness.Answer;
import io.iamend.doctor.Result.Status;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.setup.Fleet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.SdkClientException;

class PrincipalChecksTest {
  private static final String PATTERN = "arn:aws:iam::*:policy/iamend-boundaries/*";
  private static final String RELEASE = "--release 1.34.3";
  private static final String CAPA = ".cluster-api-provider-aws.sigs.k8s.io";
  private static final String SCOPE =
      "scopes: [{name: all, principals: ['arn:aws:iam::*:role/*'], actions: ['*'], mode: approval}]\n";
  private static final List<IamRecord> PROD = cluster("prod.example.com");
  private static final List<IamRecord> DEV = cluster("dev.example.com");

  private final Map<String, PolicyDocument> managed = new HashMap<>();
  private final List<IamRecord> records = new ArrayList<>(PROD);
  private Hub hub =
      Hubs.with("WritablePrincipals=" + IAM + "role/*", "RequiredBoundary=" + PATTERN);
  private Configuration configuration = Hubs.configuration(SCOPE);

  @Test
  void eachClusterGetsOneCommandWhoseBoundaryTakesNothingAwayAndMendsTheCheck() {
    records.addAll(DEV);
    records.add(
        Fleet.principal(
            IAM + "role/controllers" + CAPA,
            Map.of(),
            Fleet.policy("capa/controllers", "--release 2.9.3")));
    records.add(
        Fleet.principal(
            IAM + "role/nodes" + CAPA, Map.of(), Fleet.policy("capa/node", "--release 2.9.3")));
    List<Result> results = run();

    assertThat(Problem.among(results))
        .extracting(problem -> problem.results().size())
        .containsExactly(2, 2, 2);
    assertThat(fixOf(results, "nodes.dev.example.com"))
        .startsWith("aws iam create-policy --path /iamend-boundaries/ ")
        .contains(
            "&& kops edit cluster --name=dev.example.com --set spec.iam.permissionsBoundary="
                + IAM
                + "policy/iamend-boundaries/")
        .endsWith("kops update cluster --name=dev.example.com --state=s3://state/clusters --yes");
    assertThat(fixOf(results, "nodes" + CAPA))
        .contains(
            "put-role-permissions-boundary --role-name controllers" + CAPA,
            "--role-name nodes" + CAPA);
    records.replaceAll(
        record -> {
          PolicyDocument boundary = documentIn(fixOf(results, record.arn().name()));
          assertThat(Boundaries.cutOff(record.arn(), record.policies().statements(), boundary))
              .isEmpty();
          return under(record, IAM + "policy/iamend-boundaries/any", boundary);
        });
    assertThat(Problem.among(run())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"v1.26.6/many-addons", "v1.34.3/many-addons-ccm-irsa", "v2.7.0/default.yaml"})
  void upstreamsOwnRolesGetABoundary(String scenario) throws IOException {
    records.clear();
    records.addAll(
        scenario.endsWith(".yaml")
            ? Fleet.upstreamCapa(scenario)
            : Fleet.upstreamKops(scenario, "prod.example.com"));

    assertThat(records).allMatch(record -> !record.policies().statements().isEmpty());
    assertThat(Problem.among(run()))
        .filteredOn(problem -> problem.results().get(0).check().equals("boundary"))
        .singleElement()
        .satisfies(
            problem ->
                assertThat(problem.fix())
                    .as(problem.results().get(0).detail())
                    .startsWith("aws iam create-policy"));
  }

  @Test
  void oneClustersBoundaryIsNeverAdvisedForAnother() {
    String prods = IAM + "policy/prod-boundary";
    managed.put(prods, documentIn(fixOf(run(), "nodes.prod.example.com")));
    records.addAll(DEV);
    hub = Hubs.with("WritablePrincipals=" + IAM + "role/*", "RequiredBoundary=" + prods);

    List<Result> results = run();

    assertThat(fixOf(results, "nodes.prod.example.com")).startsWith("kops edit").contains(prods);
    assertThat(fixOf(results, "nodes.dev.example.com")).doesNotContain(prods);
    assertThat(Problem.among(results).get(0).fix())
        .endsWith("'RequiredBoundary=" + prods + "," + PATTERN + "'");

    records.replaceAll(record -> under(record, prods, managed.get(prods)));
    assertThat(Problem.among(run()))
        .flatExtracting(Problem::results)
        .filteredOn(result -> result.check().equals("boundary"))
        .isNotEmpty()
        .allMatch(
            result -> result.subject().contains(".dev.") && result.detail().contains(" stops "));
  }

  @Test
  void aBoundaryThatWasCreatedAndNotAttachedIsNotCreatedAgainNorOverwritten() {
    String first = fixOf(run(), "nodes.prod.example.com");
    String arn = first.replaceFirst(".*permissionsBoundary=(\\S+).*", "$1");

    managed.put(arn, documentIn(first));
    assertThat(fixOf(run(), "nodes.prod.example.com")).startsWith("kops edit").contains(arn + " ");
    managed.put(arn, allowing("s3:ListBucket"));
    assertThat(fixOf(run(), "nodes.prod.example.com"))
        .startsWith("aws iam create-policy")
        .contains(arn + "-");
  }

  @Test
  void aBoundaryThatDeniesWhatARoleHoldsIsNotAdvised() {
    String named = IAM + "policy/company";
    hub = Hubs.with("WritablePrincipals=" + IAM + "role/*", "RequiredBoundary=" + named);
    managed.put(named, allowing("*"));
    assertThat(fixOf(run(), "nodes.prod.example.com")).contains(named);

    managed.put(
        named,
        PolicyJson.parse(
            """
            {"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"},
              {"Effect": "Deny", "Action": "ec2:Delete*", "Resource": "*"}]}
            """));
    assertThat(fixOf(run(), "nodes.prod.example.com")).doesNotContain(named);
  }

  @Test
  void aWorkloadThatTheBoundaryWouldBreakWithholdsIt() {
    var tags =
        Map.of("KubernetesCluster", "prod.example.com", "service-account.kops.k8s.io/name", "app");
    records.add(
        Fleet.principal(
            IAM + "role/app.team.sa.prod.example.com", tags, allowing("dynamodb:GetItem")));
    assertThat(fixOf(run(), "nodes.prod.example.com")).contains("dynamodb:GetItem");

    records.set(2, Fleet.principal(IAM + "role/app.team.sa.prod.example.com", tags, allowing("*")));
    assertThat(run())
        .filteredOn(result -> result.status() == Status.FAIL)
        .isNotEmpty()
        .allMatch(
            result ->
                result.detail().contains("stops * for app.team.sa")
                    && !result.fix().contains("kops edit"));
  }

  @Test
  void aClusterUnderTerraformIsNotToldToApplyWithKops() {
    configuration =
        Hubs.configuration(
            SCOPE + "principals: [{match: '*.prod.example.com', managedBy: kops-terraform}]");

    assertThat(fixOf(run(), "nodes.prod.example.com"))
        .endsWith("&& terraform apply")
        .doesNotContain("--yes");
  }

  @Test
  void aStaleReleaseIsSaid() {
    hub = Hubs.with();
    configuration =
        Hubs.configuration("principals: [{match: '*.prod.example.com', release: 1.24.5}]");

    assertThat(Problem.among(run()))
        .isNotEmpty()
        .allMatch(problem -> problem.results().get(0).check().equals("release"));
  }

  @Test
  void theVerdictFollowsTheProblemsThatConcernThePrincipal() {
    records.addAll(DEV);
    hub = Hubs.with("WritablePrincipals=*.prod.example.com", "AllowWritesWithoutBoundary=true");
    configuration =
        Hubs.configuration(
            SCOPE + "principals: [{match: '*masters.prod.example.com', region: ap-south-1}]");
    List<Result> results = new ArrayList<>(run());
    results.add(
        new Result.Question("forwarding", Hubs.ACCOUNT, "ap-south-1").fail("no spoke", "deploy"));
    List<Problem> problems = Problem.among(results);

    assertThat(
            principals().stream()
                .map(one -> PrincipalReadiness.of(one, hub, configuration, problems)))
        .extracting(one -> one.heard() + " " + one.fixed() + " " + one.problems())
        .containsExactly("NO NO [1]", "YES YES []", "YES NO [2]", "YES NO [2]");
    assertThat(problems.get(1).fix()).endsWith("--config iamend.yaml --enable-writes");
    assertThat(
            PrincipalReadiness.of(principals().get(1), hub, Hubs.configuration(""), problems)
                .fixed())
        .isEqualTo(Answer.SUGGESTED_ONLY);
  }

  @Test
  void noApprovalFixesAnythingWhileTheStackIsPaused() {
    Hub hub = Hubs.with();
    Configuration scoped = Hubs.configuration(SCOPE);
    var nodes =
        ExaminedPrincipal.of(
            Fleet.principal(
                IAM + "role/nodes.a.example.com", Map.of(), new PolicyDocument(List.of())),
            scoped);
    var checks = new StackChecks(hub);
    BooleanSupplier refused =
        () -> {
          throw SdkClientException.create("refused");
        };

    assertThat(Stream.<BooleanSupplier>of(() -> true, () -> false, refused).map(checks::pause))
        .extracting(
            one ->
                one.status()
                    + " "
                    + PrincipalReadiness.of(nodes, hub, scoped, Problem.among(List.of(one)))
                        .fixed())
        .containsExactly("WARN NO", "PASS YES", "SKIPPED YES");
  }

  private List<ExaminedPrincipal> principals() {
    return records.stream().map(record -> ExaminedPrincipal.of(record, configuration)).toList();
  }

  private List<Result> run() {
    var account = new Account(Hubs.ACCOUNT, hub, hub.clients(), Declared.in(configuration));
    return new PrincipalChecks(
            account, configuration, principals(), arn -> Optional.ofNullable(managed.get(arn)))
        .run();
  }

  private static String fixOf(List<Result> results, String role) {
    return results.stream()
        .filter(
            result -> result.check().equals("boundary") && result.subject().equals("role/" + role))
        .findFirst()
        .orElseThrow()
        .fix();
  }

  private static PolicyDocument documentIn(String fix) {
    return PolicyJson.parse(fix.substring(fix.indexOf('{'), fix.lastIndexOf('}') + 1));
  }

  private static PolicyDocument allowing(String action) {
    return PolicyJson.parse(
        "{\"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"%s\", \"Resource\": \"*\"}]}"
            .formatted(action));
  }

  private static IamRecord under(IamRecord record, String arn, PolicyDocument boundary) {
    return record.withPolicies(
        new PrincipalPolicies(
            record.policies().identity(), new PrincipalPolicies.Boundary(arn, boundary)));
  }

  private static List<IamRecord> cluster(String name) {
    return List.of(
        Fleet.kops("masters." + name, "kops/control-plane", name, RELEASE),
        Fleet.kops("nodes." + name, "kops/node", name, RELEASE));
  }
}
