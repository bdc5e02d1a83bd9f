package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Arn;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.ServiceAccount;
import io.iamend.policy.TrustPolicy;
import io.iamend.policy.TrustRequest;
import io.iamend.text.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a pod asked for from the record of a refused IRSA or Pod Identity call. */
final class TrustRequests {
  private static final Pattern CLUSTER_NAME = Pattern.compile("[0-9A-Za-z][\\w-]{0,99}");

  private TrustRequests() {}

  /**
   * The request behind an STS call that a web identity or EKS made; null for any other caller.
   *
   * @param resource the role that the record names
   */
  static @Nullable TrustRequest ofSts(
      JsonNode identity, JsonNode parameters, @Nullable String resource) {
    PrincipalArn role = resource == null ? null : PrincipalArn.parse(resource).orElse(null);
    String provider = bounded(identity, "identityProvider");
    if (provider != null && identity.path("type").asText().equals("WebIdentityUser")) {
      String subject = bounded(identity, "userName");
      return new TrustRequest(role, provider, audience(identity, provider, subject), subject, null);
    }
    if (!identity.path("invokedBy").asText().equals(TrustPolicy.POD_IDENTITY_SERVICE)) {
      return null;
    }
    Map<String, String> tags = new HashMap<>();
    for (JsonNode tag : parameters.path("tags")) {
      tags.put(tag.path("key").asText(), bounded(tag, "value"));
    }
    String namespace = tags.get("kubernetes-namespace");
    String name = tags.get("kubernetes-service-account");
    String subject =
        namespace == null || name == null ? null : new ServiceAccount(namespace, name).subject();
    return new TrustRequest(role, null, null, subject, tags.get("eks-cluster-arn"));
  }

  /** The request behind a node's AssumeRoleForPodIdentity, whose record names only the cluster. */
  static @Nullable TrustRequest ofNode(
      Caller caller, JsonNode parameters, @Nullable String region) {
    String cluster = parameters.path("clusterName").asText();
    if (!(caller instanceof Caller.Iam node)
        || region == null
        || !CLUSTER_NAME.matcher(cluster).matches()) {
      return null;
    }
    var arn =
        new Arn(node.arn().partition(), "eks", region, node.arn().account(), "cluster/" + cluster);
    return new TrustRequest(null, null, null, null, arn.toString());
  }

  /** Only principalId holds it, as PROVIDER:AUDIENCE:SUBJECT, and all three can contain colons. */
  private static @Nullable String audience(
      JsonNode identity, String provider, @Nullable String subject) {
    String id = bounded(identity, "principalId");
    if (id == null || subject == null || !id.startsWith(provider + ":")) {
      return null;
    }
    String rest = id.substring(provider.length() + 1);
    return rest.endsWith(":" + subject)
        ? rest.substring(0, rest.length() - subject.length() - 1)
        : null;
  }

  private static @Nullable String bounded(JsonNode parent, String field) {
    return Bounds.wholeOrNull(Json.text(parent, field), Bounds.ARN);
  }
}
