package io.iamend.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.testing.Cli;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Roles that hold what {@code iamend policy} prints for a release. */
public final class Fleet {
  public static final String IAM = "arn:aws:iam::111122223333:";

  private Fleet() {}

  /** {@code flags} follow the profile on the command line. */
  public static PolicyDocument policy(String profile, String flags) {
    List<String> words = new ArrayList<>(List.of("policy", profile));
    words.addAll(List.of(flags.split(" +")));
    Cli result = Cli.run(words.toArray(String[]::new));
    assertThat(result.status()).as(result.err()).isZero();
    return new PolicyDocument(
        result
            .json()
            .path("policies")
            .valueStream()
            .flatMap(one -> PolicyJson.read(one).statements().stream())
            .toList());
  }

  public static PolicyDocument kopsPolicy(
      String profile, String cluster, String account, String flags) {
    return policy(
        profile,
        "--cluster %s --account %s --state-store s3://state/clusters --dns-zone Z0123456789 %s"
            .formatted(cluster, account, flags));
  }

  public static IamRecord kops(String name, String profile, String cluster, String flags) {
    return principal(
        IAM + "role/" + name,
        Map.of("KubernetesCluster", cluster),
        kopsPolicy(profile, cluster, "111122223333", flags));
  }

  public static IamRecord principal(String arn, Map<String, String> tags, PolicyDocument policy) {
    PrincipalArn parsed = PrincipalArn.of(arn);
    var inline = new NamedPolicy(parsed.name(), NamedPolicy.Origin.INLINE, policy);
    return new IamRecord(parsed, "AROAEXAMPLE", tags, new PrincipalPolicies(List.of(inline), null));
  }
}
