package io.iamend.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.text.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/** The events that CloudTrail would send, since the emulators have no CloudTrail. */
public final class Denials {
  public static final String LOAD_BALANCER =
      "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/api/0123456789abcdef";

  private Denials() {}

  /** CAPA's controllers, with a policy from before v2.7.0. A scope can make this one automatic. */
  public static ObjectNode setSecurityGroups(Principal caller) {
    return of(caller, "elasticloadbalancing:SetSecurityGroups", LOAD_BALANCER);
  }

  /** A kops node that runs kube-router reads its key. Such a grant always waits for approval. */
  public static ObjectNode kubeRouterKey(Principal node, String cluster) {
    return of(
        node,
        "s3:GetObject",
        "arn:aws:s3:::" + SharedSandbox.STATE_BUCKET + "/" + kubeRouterKeyOf(cluster));
  }

  public static String kubeRouterKeyOf(String cluster) {
    return cluster + "/pki/private/kube-router/6485871925.key";
  }

  /** A denial for want of an Allow, just now, with a fresh event id and session. */
  public static ObjectNode of(Principal caller, String action, String resource) {
    String service = action.substring(0, action.indexOf(':'));
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode identity = identity(caller);
    ObjectNode event =
        Json.object()
            .put("version", "0")
            .put("id", UUID.randomUUID().toString())
            .put("detail-type", "AWS API Call via CloudTrail")
            .put("source", "aws." + service)
            .put("account", caller.arn().account())
            .put("time", now)
            .put("region", "us-east-1");
    event
        .putObject("detail")
        .put("eventVersion", "1.10")
        .put("eventID", UUID.randomUUID().toString())
        .put("eventTime", now)
        .put("eventType", "AwsApiCall")
        .put("eventSource", service + ".amazonaws.com")
        .put("eventName", action.substring(service.length() + 1))
        .put("awsRegion", "us-east-1")
        .put("recipientAccountId", caller.arn().account())
        .put("errorCode", service.equals("ec2") ? "Client.UnauthorizedOperation" : "AccessDenied")
        .put(
            "errorMessage",
            ("User: %s is not authorized to perform: %s on resource: %s"
                    + " because no identity-based policy allows the %2$s action")
                .formatted(identity.path("arn").asText(), action, resource))
        .putNull("requestParameters")
        .set("userIdentity", identity);
    return event;
  }

  private static ObjectNode identity(Principal caller) {
    PrincipalArn arn = caller.arn();
    ObjectNode own =
        Json.object()
            .put("principalId", caller.uniqueId())
            .put("arn", arn.toString())
            .put("accountId", arn.account())
            .put("userName", arn.name());
    if (arn.kind() == PrincipalArn.Kind.USER) {
      return own.put("type", "IAMUser");
    }
    String session = "i-" + UUID.randomUUID().toString().replace("-", "").substring(0, 17);
    ObjectNode assumed =
        Json.object()
            .put("type", "AssumedRole")
            .put("principalId", caller.uniqueId() + ":" + session)
            .put("accountId", arn.account())
            .put(
                "arn",
                "arn:aws:sts::%s:assumed-role/%s/%s".formatted(arn.account(), arn.name(), session));
    assumed.putObject("sessionContext").set("sessionIssuer", own.put("type", "Role"));
    return assumed;
  }
}
