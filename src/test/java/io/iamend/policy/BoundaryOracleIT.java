package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.ActionReference;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Asks the independent evaluator whether each printed boundary lets every role that it claims, in
 * every release that it claims, do all that upstream's policy allows. Most statements are the same
 * in many releases, so each distinct question is asked once.
 */
class BoundaryOracleIT {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final String CLUSTER = "prod.example.com";
  private static final String ROLE = "arn:aws:iam::123456789012:role/";
  private static final Pattern CLAIM =
      Pattern.compile("It covers .*? (\\d\\S*?)(?: to (\\d\\S*))?\\.\\R");
  private static final Bindings VALUES =
      Bindings.NONE
          .with(Variable.PARTITION, "aws")
          .with(Variable.ACCOUNT, "123456789012")
          .with(Variable.REGION, "us-east-1")
          .with(Variable.CLUSTER, CLUSTER)
          .with(Variable.DNS_ZONE, "Z1")
          .with(Variable.KMS_KEY, "arn:aws:kms:us-east-1:123456789012:key/1")
          .withStateStore("s3://state");
  private static final Map<List<String>, Printed> PRINTED = new HashMap<>();
  private static final Set<Question> ALREADY_ASKED = new LinkedHashSet<>();

  /** A boundary, with the features that it was asked for and the remarks that came with it. */
  private record Printed(PolicyDocument document, List<String> features, String remarks) {
    boolean claims(Release release) {
      Matcher span = CLAIM.matcher(remarks);
      assertThat(span.find()).as(remarks).isTrue();
      return !release.isBefore(Release.of(span.group(1)))
          && !Release.of(span.group(span.group(2) == null ? 1 : 2)).isBefore(release);
    }
  }

  private final Set<Question> questions = new LinkedHashSet<>();

  @Test
  void everyBoundaryAllowsWhatTheCatalogHoldsForEachRoleAndRelease() throws Exception {
    for (String name : CATALOG.profileNames()) {
      Profile profile = CATALOG.profile(name);
      ask(profile, boundaryOf(name, false));
      if (isShared(name)) {
        ask(profile, boundaryOf(name, true));
      }
    }
    assertThat(questions).hasSizeGreaterThan(2_000);
    assertAllAllowed();
  }

  @Test
  void everyBoundaryAllowsWhatUpstreamsOwnFilesDo() throws Exception {
    Path root = Shared.path("upstream/other-releases");
    int files = 0;
    for (JsonNode file : Json.parse(TextFiles.read(root.resolve("index.json"))).path("policies")) {
      String profile = file.path("profile").asText();
      List<String> features = Json.strings(file.path("features"));
      Printed boundary = boundaryOf(profile, !features.isEmpty());
      boolean gossip = features.contains("gossip");
      if (!gossip && boundary.claims(Release.of(file.path("release").asText()))) {
        files++;
        PolicyJson.parse(
                withOurValues(TextFiles.read(root.resolve(file.path("file").asText())), file))
            .statements()
            .forEach(statement -> ask(boundary, profile, statement));
      }
    }
    assertThat(files).isGreaterThan(300);
    assertAllAllowed();
  }

  @Test
  void theEvaluatorRefusesOtherPrincipalsAndWhatANodeMustNotHave() throws Exception {
    PolicyDocument kops = boundaryOf("kops/node", false).document();
    PolicyDocument capa = boundaryOf("capa/node", false).document();
    String key = "arn:aws:s3:::state/" + CLUSTER + "/pki/private/kubernetes-ca/keyset.yaml";
    String capaSuffix = ".cluster-api-provider-aws.sigs.k8s.io";
    List<Question> refused =
        List.of(
            question(kops, "karpenter.team-a.sa." + CLUSTER, "iam:PassRole", ROLE + "admin"),
            question(kops, "backup.kube-system.sa." + CLUSTER, "ec2:CreateTags", "*"),
            question(kops, "masters.dev." + CLUSTER, "s3:GetObject", key),
            question(kops, "nodes." + CLUSTER, "s3:GetObject", key),
            question(kops, "masters." + CLUSTER, "iam:CreatePolicyVersion", "*"),
            question(capa, "nodes" + capaSuffix, "ec2:RunInstances", "*"),
            question(capa, "controllers" + capaSuffix, "ec2:ModifySnapshotAttribute", "*"),
            question(capa, "controllers" + capaSuffix, "ec2:DeleteFlowLogs", "*"));

    assertThat(Oracle.allows(refused)).containsOnly(false);
  }

  private void ask(Profile profile, Printed boundary) {
    List<Release> claimed = profile.releases().stream().filter(boundary::claims).toList();
    for (Release release : profile.releases().isEmpty() ? List.of(Release.of("0.0")) : claimed) {
      List<String> on = profile.featuresOn(release, boundary.features(), List.of());
      profile.permissions().stream()
          .filter(one -> one.provenance().includes(release) && one.comesWith(on))
          .forEach(
              one -> ask(boundary, profile.name(), one.bind(VALUES.orElse(profile.defaults()))));
    }
  }

  private void ask(Printed boundary, String profile, Statement statement) {
    String role = CATALOG.profile(profile).tool().facts().roleName(profile, VALUES).orElse("any");
    RequestContext context =
        contextMeeting(statement.conditions()).with("aws:PrincipalArn", ROLE + role);
    for (String action : statement.actions()) {
      for (String resource : statement.resources()) {
        questions.add(
            new Question(
                new PolicyDocument(List.of(statement.part(action, List.of(resource)))),
                boundary.document(),
                new Request(exampleOfAction(action), exampleOfArn(resource), context)));
      }
    }
  }

  private void assertAllAllowed() throws Exception {
    List<Question> fresh = questions.stream().filter(ALREADY_ASKED::add).toList();
    List<Boolean> answers = Oracle.allows(fresh);
    System.out.printf("%d distinct questions, %d of them new%n", questions.size(), fresh.size());
    assertThat(
            IntStream.range(0, fresh.size())
                .filter(i -> !answers.get(i))
                .mapToObj(i -> fresh.get(i).request().toString()))
        .isEmpty();
  }

  private static boolean isShared(String profile) {
    return profile.matches("(kops|capa)/.*") && !profile.equals(Profile.KOPS_OPERATOR);
  }

  private static Printed boundaryOf(String profile, boolean everyFeature) {
    String tool = profile.substring(0, profile.indexOf('/') + 1);
    String subject = isShared(profile) ? tool + "control-plane" : profile;
    List<String> features =
        CATALOG.profileNames().stream()
            .filter(name -> everyFeature && isShared(name) && name.startsWith(tool))
            .flatMap(name -> CATALOG.featureNames(name).stream())
            .filter(name -> !name.equals("gossip"))
            .distinct()
            .toList();
    List<String> args = new ArrayList<>(List.of("policy", subject, "--boundary"));
    features.forEach(feature -> args.add("--feature=" + feature));
    args.addAll(List.of("--cluster=" + CLUSTER, "--state-store=s3://state", "--dns-zone=Z1"));
    args.addAll(List.of("--region=us-east-1", "--account=123456789012"));
    args.add("--kms-key=" + VALUES.get(Variable.KMS_KEY).orElseThrow());
    return PRINTED.computeIfAbsent(
        args,
        key -> {
          Cli run = Cli.run(key.toArray(String[]::new));
          assertThat(run.status()).as("%s: %s", key, run.err()).isZero();
          PolicyDocument document = PolicyJson.read(run.json().at("/policies/0"));
          assertThat(document.size()).isLessThanOrEqualTo(PolicyDocument.MANAGED_LIMIT);
          return new Printed(document, features, run.err());
        });
  }

  /** Upstream's tests use made-up clusters, partitions and buckets. */
  private static String withOurValues(String policy, JsonNode file) {
    String text =
        policy
            .replace("arn:aws-test:", "arn:aws:")
            .replace("us-test-1", "us-east-1")
            .replaceAll("hostedzone/\\w+", "hostedzone/Z1")
            .replaceAll(
                "placeholder-(read|write)-bucket(/(clusters\\.example\\.com|tests)(?=/))?",
                "state");
    return file.hasNonNull("cluster") ? text.replace(file.path("cluster").asText(), CLUSTER) : text;
  }

  private static Question question(
      PolicyDocument boundary, String role, String action, String arn) {
    var everything = Statement.allow(List.of("*"), List.of("*"), List.of());
    var caller = RequestContext.EMPTY.with("aws:PrincipalArn", ROLE + role);
    return new Question(
        new PolicyDocument(List.of(everything)), boundary, new Request(action, arn, caller));
  }

  /** The least that passes the tests, so that a boundary which asks for more fails. */
  private static RequestContext contextMeeting(List<Condition> conditions) {
    RequestContext context = RequestContext.EMPTY;
    for (Condition test : conditions) {
      String value = test.values().get(0);
      boolean passesIfAbsent =
          test.operator().startsWith("ForAllValues")
              || (test.operator().equals("Null") && value.equals("true"));
      boolean isSet = !context.lookup(test.key()).orElseThrow().isEmpty();
      if (!passesIfAbsent && !(isSet && test.operator().equals("Null"))) {
        context = context.with(test.key(), exampleOfArn(value).replace("*", "x"));
      }
    }
    return context;
  }

  private static String exampleOfAction(String pattern) {
    return Glob.hasWildcard(pattern)
        ? ActionReference.matching(pattern).stream()
            .map(ActionReference.Action::name)
            .findFirst()
            .orElse(pattern.replace("*", "X"))
        : pattern;
  }

  private static String exampleOfArn(String pattern) {
    if (!pattern.startsWith("arn:")) {
      return pattern;
    }
    String[] parts = pattern.split(":", 6);
    parts[1] = parts[1].replace("*", "aws");
    parts[3] = parts[3].replace("*", "us-east-1");
    parts[4] = parts[4].replace("*", "123456789012");
    return String.join(":", parts).replace("*", "x");
  }
}
