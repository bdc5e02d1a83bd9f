package io.iamend.sandbox;

import io.iamend.aws.IamReader;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AccessKey;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.Tag;
import software.amazon.awssdk.services.iam.model.User;

/** Makes roles and users in the emulator, and reads what iamend has granted them. */
public record Principals(IamClient iam) {
  private static final String TRUST_THE_ACCOUNT =
      """
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
       "Principal": {"AWS": "arn:aws:iam::123456789012:root"}}]}""";

  /** A principal as CloudTrail names it. */
  public record Principal(PrincipalArn arn, String uniqueId) {
    public String name() {
      return arn.name();
    }
  }

  public static Principals in(Sandbox sandbox) {
    return new Principals(sandbox.clients().iam());
  }

  public static String allowing(String action, String resource) {
    return """
        {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"%s","Resource":"%s"}]}"""
        .formatted(action, resource);
  }

  public Principal role(String name, Tag... tags) {
    Role role =
        iam.createRole(r -> r.roleName(name).assumeRolePolicyDocument(TRUST_THE_ACCOUNT).tags(tags))
            .role();
    return new Principal(PrincipalArn.of(role.arn()), role.roleId());
  }

  /** Named and tagged as kops does it; {@code group} is {@code nodes} or {@code masters}. */
  public Principal kopsRole(String group, String cluster) {
    return role(
        group + "." + cluster,
        Tag.builder().key("KubernetesCluster").value(cluster).build(),
        Tag.builder().key("kubernetes.io/cluster/" + cluster).value("owned").build(),
        Tag.builder().key("Name").value(group + "." + cluster).build());
  }

  public Principal user(String name) {
    User user = iam.createUser(r -> r.userName(name)).user();
    return new Principal(PrincipalArn.of(user.arn()), user.userId());
  }

  /** A new access key of the user, as the environment of a CLI that acts as that user. */
  public Map<String, String> environmentOf(Principal user, Sandbox sandbox) {
    AccessKey key = iam.createAccessKey(r -> r.userName(user.name())).accessKey();
    Map<String, String> environment = new HashMap<>(sandbox.environment());
    environment.put("AWS_ACCESS_KEY_ID", key.accessKeyId());
    environment.put("AWS_SECRET_ACCESS_KEY", key.secretAccessKey());
    return environment;
  }

  public void putPolicy(Principal holder, String name, String document) {
    if (holder.arn().kind() == PrincipalArn.Kind.ROLE) {
      iam.putRolePolicy(r -> r.roleName(holder.name()).policyName(name).policyDocument(document));
    } else {
      iam.putUserPolicy(r -> r.userName(holder.name()).policyName(name).policyDocument(document));
    }
  }

  public List<NamedPolicy> grantsOf(Principal holder) {
    return new IamReader(iam)
        .read(holder.arn()).orElseThrow().policies().identity().stream()
            .filter(NamedPolicy::isIamendGrant)
            .toList();
  }
}
