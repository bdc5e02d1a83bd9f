package io.iamend.aws;

import io.iamend.policy.Arn;
import io.iamend.text.Internal;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Lets a command read a spoke account, through a role that the caller may assume there. */
@Internal
public final class MemberAccess {
  /** The spoke's read-only role, with its path. */
  public static final String DEFAULT_ROLE = "iamend/iamend-doctor";

  private MemberAccess() {}

  /** {@code role} is a name, after its path if it has one. */
  public static String roleArn(AwsClients clients, String account, String role) {
    return "arn:%s:iam::%s:role/%s"
        .formatted(Arn.partitionOf(clients.region().id()), account, role);
  }

  /** Clients that act in the account. The role is assumed at once, so a refusal is thrown here. */
  public static AwsClients enter(AwsClients clients, String account, String role) {
    String arn = roleArn(clients, account, role);
    var credentials =
        StsAssumeRoleCredentialsProvider.builder()
            .stsClient(clients.build(StsClient.builder()))
            .refreshRequest(r -> r.roleArn(arn).roleSessionName("iamend-doctor"))
            .build();
    credentials.resolveCredentials();
    return clients.withCredentials(credentials);
  }
}
