package io.iamend.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;

/** CloudTrail records of a kops control plane, for tests to vary. */
public final class TrailRecords {
  public static final String ROLE = "arn:aws:iam::111122223333:role/masters.prod.example.com";
  public static final String SESSION =
      "arn:aws:sts::111122223333:assumed-role/masters.prod.example.com/i-0123456789abcdef0";

  private static final String PROVIDER = "arn:aws:iam::111122223333:oidc-provider/id.example.com";

  private TrailRecords() {}

  public static ObjectNode allowed(String eventId) {
    ObjectNode record = Json.object().put("eventVersion", "1.10");
    record
        .putObject("userIdentity")
        .put("type", "AssumedRole")
        .put("arn", SESSION)
        .putObject("sessionContext")
        .putObject("sessionIssuer")
        .put("type", "Role")
        .put("principalId", "AROAEXAMPLE")
        .put("arn", ROLE);
    return record
        .put("eventTime", "2026-03-02T09:14:07Z")
        .put("eventSource", "ec2.amazonaws.com")
        .put("eventName", "DescribeVpcs")
        .put("awsRegion", "us-east-1")
        .put("userAgent", "aws-sdk-go/1.55.5 (go1.22; linux; amd64)")
        .putNull("requestParameters")
        .putNull("responseElements")
        .put("eventID", eventId)
        .put("recipientAccountId", "111122223333");
  }

  /** Denied ec2:DescribeVpcs, for want of an Allow. */
  public static ObjectNode denied(String eventId) {
    return allowed(eventId)
        .put("errorCode", "Client.UnauthorizedOperation")
        .put("errorMessage", missingAllow("ec2:DescribeVpcs"));
  }

  /** The service account apps/karpenter, refused a role. The provider is listed before the role. */
  public static ObjectNode refusedToken(String role) {
    String subject = "system:serviceaccount:apps:karpenter";
    ObjectNode record =
        allowed("token")
            .put("eventSource", "sts.amazonaws.com")
            .put("eventName", "AssumeRoleWithWebIdentity")
            .put("errorCode", "AccessDenied")
            .put("errorMessage", "Not authorized to perform sts:AssumeRoleWithWebIdentity");
    record
        .putObject("userIdentity")
        .put("type", "WebIdentityUser")
        .put("identityProvider", PROVIDER)
        .put("userName", subject)
        .put("principalId", PROVIDER + ":api://sts:" + subject);
    var resources = record.putArray("resources");
    resources.addObject().put("ARN", PROVIDER);
    resources.addObject().put("ARN", role);
    return record;
  }

  /** A trust policy for one {@code NAMESPACE:NAME} of the issuer in {@link #refusedToken}. */
  public static String trustOf(String serviceAccount) {
    return """
        {"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
          "Principal": {"Federated": "%s"},
          "Condition": {"StringEquals": {"id.example.com:sub": "system:serviceaccount:%s"}}}]}"""
        .formatted(PROVIDER, serviceAccount);
  }

  public static String missingAllow(String action) {
    return "User: %s is not authorized to perform: %s because no identity-based policy allows the %s action"
        .formatted(SESSION, action, action);
  }

  public static byte[] gzip(byte[] bytes) {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
