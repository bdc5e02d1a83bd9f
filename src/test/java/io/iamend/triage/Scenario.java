package io.iamend.triage;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.denial.Hints;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.RequestContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One denial and its surroundings, built up by a test. */
final class Scenario {
  static final Catalog CATALOG = BundledCatalog.load();
  static final String IAM = "arn:aws:iam::111122223333:";
  static final String NODES = IAM + "role/nodes.prod.example.com";
  static final String MASTERS = IAM + "role/masters.prod.example.com";
  static final String CAPA_SUFFIX = ".cluster-api-provider-aws.sigs.k8s.io";

  private final String principal;
  private final String action;
  private Caller caller;
  private String resource;
  private Cause cause = Cause.MISSING_ALLOW;
  private RequestContext context = RequestContext.UNKNOWN;
  private Hints hints = Hints.NONE;
  private String assumed;
  private String yaml = "version: 1\n";
  private List<NamedPolicy> policies;
  private PrincipalPolicies.Boundary boundary;
  private Map<String, String> tags = Map.of();

  private Scenario(String principal, String action) {
    this.principal = principal;
    this.action = action;
    this.caller =
        principal == null ? new Caller.Unnamed(null) : Caller.Iam.of(PrincipalArn.of(principal));
  }

  static Scenario denied(String principal, String action) {
    return new Scenario(principal, action);
  }

  Scenario on(String arn) {
    resource = arn;
    return this;
  }

  Scenario because(Cause stated) {
    cause = stated;
    return this;
  }

  Scenario by(Caller other) {
    caller = other;
    return this;
  }

  Scenario withContext(String key, String... values) {
    context = context.with(key, values);
    return this;
  }

  Scenario hinting(String profile, String cluster) {
    hints = new Hints(profile, cluster, "the user agent", false);
    return this;
  }

  Scenario as(String profile) {
    assumed = profile;
    return this;
  }

  /** Lists the principal, with these YAML pairs. */
  Scenario listed(String... pairs) {
    return configured(
        "principals:\n  - match: " + principal + "\n    " + String.join("\n    ", pairs));
  }

  Scenario underAutoScope() {
    return configured("scopes: [{name: all, principals: ['*'], actions: ['*'], mode: auto}]");
  }

  Scenario configured(String more) {
    yaml += more + "\n";
    return this;
  }

  /** IAM was read, and holds nothing but what {@link #holding} adds. */
  Scenario iamRead() {
    policies = policies == null ? new ArrayList<>() : policies;
    return this;
  }

  Scenario tagged(Map<String, String> iamTags) {
    tags = iamTags;
    return iamRead();
  }

  Scenario holding(String name, String statement) {
    iamRead().policies.add(new NamedPolicy(name, NamedPolicy.Origin.INLINE, parse(statement)));
    return this;
  }

  Scenario bounded(String statement) {
    boundary = new PrincipalPolicies.Boundary(IAM + "policy/fence", parse(statement));
    return iamRead();
  }

  Configuration configuration() {
    return ConfigurationReader.parse(yaml, "test.yaml", CATALOG);
  }

  Decision decide() {
    var occurrence = new Denial.Occurrence(null, null, "111122223333", "eu-west-1", null);
    var denial =
        new Denial(caller, action, resource, cause, context, null, null, hints, occurrence);
    Evidence evidence =
        policies == null
            ? new Evidence(null, null, assumed)
            : Evidence.of(
                new IamRecord(
                    PrincipalArn.of(principal),
                    "AROACURRENT",
                    tags,
                    new PrincipalPolicies(policies, boundary)));
    return Triage.decide(denial, evidence, configuration());
  }

  /** The verdict and its reason, as in {@code approval sensitive}. */
  String outcome() {
    Decision decision = decide();
    return decision.verdict().code() + " " + decision.reason();
  }

  private static PolicyDocument parse(String statement) {
    return PolicyJson.parse("[" + statement.replace('\'', '"') + "]");
  }
}
