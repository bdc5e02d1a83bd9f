package io.iamend.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.KopsRole;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.testing.Cli;
import io.iamend.testing.Shared;
import io.iamend.text.TextFiles;
import io.iamend.text.YamlDocuments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /** The roles of one of kops's own test clusters, renamed. It needs the reference data. */
  public static List<IamRecord> upstreamKops(String scenario, String cluster) throws IOException {
    List<IamRecord> roles = new ArrayList<>();
    for (KopsRole role : KopsRole.values()) {
      Path file = Shared.path("upstream/kops/" + scenario).resolve(role.base() + ".json");
      if (Files.exists(file)) {
        String text =
            Files.readString(file)
                .replace("aws-test", "aws")
                .replace("123456789012", "111122223333")
                .replaceAll("(many-addons|minimal)\\.example\\.com", cluster)
                .replaceAll("placeholder-(read|write)-bucket", "state");
        roles.add(
            principal(
                IAM + "role/" + role.nameIn(cluster),
                Map.of("KubernetesCluster", cluster),
                PolicyJson.parse(text)));
      }
    }
    return roles;
  }

  /** The roles of one of clusterawsadm's own templates. It needs the reference data. */
  public static List<IamRecord> upstreamCapa(String template) {
    JsonNode resources =
        YamlDocuments.tree(TextFiles.read(Shared.path("upstream/capa/" + template)))
            .path("Resources");
    List<IamRecord> roles = new ArrayList<>();
    for (String id :
        List.of("AWSIAMRoleControlPlane", "AWSIAMRoleControllers", "AWSIAMRoleNodes")) {
      List<Statement> statements =
          resources
              .valueStream()
              .map(resource -> resource.path("Properties"))
              .filter(
                  policy ->
                      policy.has("ManagedPolicyName")
                          && policy.path("Roles").findValuesAsText("Ref").contains(id))
              .flatMap(
                  policy -> PolicyJson.read(policy.path("PolicyDocument")).statements().stream())
              .toList();
      String name = resources.path(id).at("/Properties/RoleName").asText();
      roles.add(principal(IAM + "role/" + name, Map.of(), new PolicyDocument(statements)));
    }
    return roles;
  }

  public static IamRecord principal(String arn, Map<String, String> tags, PolicyDocument policy) {
    PrincipalArn parsed = PrincipalArn.of(arn);
    var inline = new NamedPolicy(parsed.name(), NamedPolicy.Origin.INLINE, policy);
    return new IamRecord(parsed, "AROAEXAMPLE", tags, new PrincipalPolicies(List.of(inline), null));
  }
}
