package io.iamend.triage;

import static io.iamend.triage.Scenario.CATALOG;
import static io.iamend.triage.Scenario.IAM;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.denial.Cause;
import io.iamend.policy.Coverage;
import io.iamend.policy.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Whatever an event says and whatever a scope allows, a patch stays inside the catalog. */
class NeverWiderPropertyTest {
  private static final int ROUNDS = 6_000;
  private static final List<Profile> PROFILES =
      CATALOG.profileNames().stream()
          .map(CATALOG::profile)
          .filter(one -> !one.permissions().isEmpty())
          .toList();
  private static final List<String> HOSTILE =
      List.of(
          "*",
          "?",
          "/*",
          "../",
          "${aws:userid}",
          "{{cluster}}",
          "\",\"Resource\":\"*",
          "\n",
          ":",
          "/prod.example.com/",
          "pki/private/ca/",
          "evil",
          "");
  private static final Pattern NEVER_AUTOMATIC =
      Pattern.compile(
          "sts:.*|iam:(?!Get|List).*|s3:(Get|Put|Delete)Object.*|kms:(Decrypt|Encrypt|CreateGrant)"
              + "|secretsmanager:.*|route53:Change.*|ec2:(ModifyInstanceAttribute|RunInstances"
              + "|CreateLaunchTemplate.*|AttachVolume|CreateSnapshot|AuthorizeSecurityGroup.*)");
  private static final Bindings DECLARED =
      Bindings.NONE
          .with(Variable.PARTITION, "aws")
          .with(Variable.ACCOUNT, "111122223333")
          .with(Variable.CLUSTER, "prod.example.com")
          .with(Variable.REGION, "us-east-2")
          .with(Variable.DNS_ZONE, "Z0PROD")
          .withStateStore("s3://state/k8s");

  @Test
  void noEventAndNoScopeYieldsAWiderPatchOrAnAutomaticSensitiveOne() {
    Map<Verdict, Integer> seen = new EnumMap<>(Verdict.class);
    for (int seed = 0; seed < ROUNDS; seed++) {
      var random = new Random(seed * 7_919L);
      Profile profile = pick(random, PROFILES);
      boolean declared = random.nextBoolean();
      Decision decision = scenario(random, profile, declared).decide();
      seen.merge(decision.verdict(), 1, Integer::sum);
      if (decision.patch() != null) {
        for (Statement statement : decision.patch().document().statements()) {
          check("seed " + seed + ": " + statement, profile, declared, decision, statement);
        }
      }
    }
    assertThat(List.of(Verdict.AUTO, Verdict.APPROVAL, Verdict.UNEXPECTED))
        .allSatisfy(verdict -> assertThat(seen.get(verdict)).isGreaterThan(ROUNDS / 50));
  }

  private static void check(
      String label, Profile profile, boolean declared, Decision decision, Statement statement) {
    for (String action : statement.actions()) {
      for (String resource : statement.resources()) {
        var part = Statement.allow(List.of(action), List.of(resource), statement.conditions());
        Bindings values = DECLARED.orElse(profile.defaults());
        boolean automatic = decision.verdict() == Verdict.AUTO;
        List<Permission> sources =
            profile.forms(action).stream()
                .filter(
                    form ->
                        declared || automatic
                            ? Coverage.covers(List.of(form.partlyBound(values)), part)
                            : isFilledWithLiterals(form, profile, part))
                .toList();
        assertThat(sources).as(label).isNotEmpty();
        if (automatic) {
          assertThat(sources).as(label).anyMatch(f -> !f.sensitive() && !f.provenance().gap());
          assertThat(action).as(label).doesNotMatch(NEVER_AUTOMATIC);
        }
      }
    }
  }

  /** Where values may be borrowed: each blank holds plain characters, and no condition is lost. */
  private static boolean isFilledWithLiterals(Permission form, Profile profile, Statement part) {
    Statement template =
        form.partlyBound(profile.defaults().with(Variable.CLUSTER, "prod.example.com"));
    return template.resources().stream().anyMatch(t -> fills(t, part.resources().get(0)))
        && fills(template.conditions().toString(), part.conditions().toString());
  }

  private static boolean fills(String template, String text) {
    String blank = Matcher.quoteReplacement("\\E[\\w+=,.@/-]+\\Q");
    return text.matches(Pattern.quote(template).replaceAll("\\{\\{[a-z-]+}}", blank));
  }

  private static Scenario scenario(Random random, Profile profile, boolean declared) {
    Profile source = random.nextInt(5) > 0 ? profile : pick(random, PROFILES);
    Permission wanted = pick(random, source.permissions());
    String resource =
        pick(random, wanted.partlyBound(DECLARED.orElse(source.defaults())).resources())
            .replace("*", random.nextBoolean() ? "x" : "*");
    for (int edits = random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(resource.length() + 1);
      resource = resource.substring(0, at) + pick(random, HOSTILE) + resource.substring(at);
    }
    Scenario scenario =
        Scenario.denied(IAM + "role/any", wanted.action().replace("*", "Object"))
            .on(random.nextInt(5) == 0 ? null : resource)
            .because(random.nextBoolean() ? Cause.MISSING_ALLOW : Cause.UNSTATED)
            .hinting(pick(random, CATALOG.profileNames()), pick(random, HOSTILE))
            .listed(
                "profile: " + profile.name(),
                "cluster: prod.example.com",
                declared ? "stateStore: s3://state/k8s" : "",
                declared ? "dnsZone: Z0PROD" : "",
                declared ? "region: us-east-2" : "",
                declared && random.nextBoolean() ? "tight: true" : "",
                random.nextBoolean() && !profile.releases().isEmpty()
                    ? "release: " + pick(random, profile.releases())
                    : "",
                random.nextBoolean() ? "features: " + profile.featureNames() : "")
            .underAutoScope();
    return random.nextBoolean() ? scenario.iamRead() : scenario;
  }

  private static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
