package io.iamend.aws;

import io.iamend.denial.Denial;
import io.iamend.policy.Arn;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Directory;
import io.iamend.remediation.Fence;
import io.iamend.remediation.Grants;
import io.iamend.remediation.RefusedException;
import io.iamend.text.InputException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/**
 * IAM in each account that the stack serves: its own directly, and any other through that account's
 * reader role or writer role.
 */
public final class AccountIam implements Directory, Grants {
  /** The names, under {@link Fence#OWN_PATH}, of the roles that a member account holds. */
  public static final String READER_ROLE = "iamend-reader";

  public static final String WRITER_ROLE = "iamend-writer";

  private static final Set<String> REFUSALS =
      Set.of(
          "AccessDenied",
          "AccessDeniedException",
          "LimitExceeded",
          "MalformedPolicyDocument",
          "NoSuchEntity",
          "UnmodifiableEntity",
          "ValidationError");

  private static final class Access {
    private final AwsClients clients;
    private final IamClient iam;
    private final PodIdentities podIdentities;
    private @Nullable StsClient sts;

    Access(AwsClients clients) {
      this.clients = clients;
      this.iam = clients.iam();
      this.podIdentities = new PodIdentities(clients, new IamReader(iam), InstantSource.system());
    }

    IamClient iam() {
      return iam;
    }

    // Few events need STS, and its client would lengthen every start.
    synchronized StsClient sts() {
      if (sts == null) {
        sts = clients.build(StsClient.builder());
      }
      return sts;
    }
  }

  private final AwsClients clients;
  private final Fence fence;
  private final Access own;
  private final Map<String, Access> byRole = new HashMap<>();

  public AccountIam(AwsClients clients, Fence fence) {
    this.clients = clients;
    this.fence = fence;
    this.own = new Access(clients);
  }

  @Override
  public Optional<IamRecord> read(PrincipalArn principal) {
    try {
      Access account = access(principal.account(), READER_ROLE);
      return new IamReader(account.iam()).read(principal).map(account.podIdentities::addTo);
    } catch (NoSuchEntityException e) {
      // Something was deleted halfway through the read; the next one will be whole.
      throw e;
    } catch (AwsServiceException e) {
      throw classify(e);
    } catch (InputException e) {
      throw new RefusedException("one of its policies is unreadable: " + e.getMessage(), e);
    }
  }

  @Override
  public Denial withPodIdentityFaults(Denial denial) {
    PrincipalArn node = denial.principalToRead();
    return node == null
        ? denial
        : access(node.account(), READER_ROLE).podIdentities.withFaults(denial);
  }

  @Override
  public Optional<String> decode(String account, String encodedMessage) {
    try {
      return Optional.ofNullable(
          access(account, READER_ROLE)
              .sts()
              .decodeAuthorizationMessage(r -> r.encodedMessage(encodedMessage))
              .decodedMessage());
    } catch (AwsServiceException e) {
      // The readable part of the message still gives a finding.
      return Optional.empty();
    }
  }

  @Override
  public void put(PrincipalArn principal, String policyName, PolicyDocument document) {
    IamClient iam = writer(principal, policyName);
    String name = principal.name();
    String json = document.json();
    try {
      if (principal.kind() == PrincipalArn.Kind.ROLE) {
        iam.putRolePolicy(r -> r.roleName(name).policyName(policyName).policyDocument(json));
      } else {
        iam.putUserPolicy(r -> r.userName(name).policyName(policyName).policyDocument(json));
      }
    } catch (AwsServiceException e) {
      throw classify(e);
    }
  }

  @Override
  public void delete(PrincipalArn principal, String policyName) {
    IamClient iam = writer(principal, policyName);
    try {
      if (principal.kind() == PrincipalArn.Kind.ROLE) {
        iam.deleteRolePolicy(r -> r.roleName(principal.name()).policyName(policyName));
      } else {
        iam.deleteUserPolicy(r -> r.userName(principal.name()).policyName(policyName));
      }
    } catch (AwsServiceException e) {
      if (!(e instanceof NoSuchEntityException)) {
        throw classify(e);
      }
    }
  }

  private IamClient writer(PrincipalArn principal, String policyName) {
    if (!policyName.startsWith(NamedPolicy.GRANT_PREFIX)) {
      throw new IllegalArgumentException(policyName + " is not one of iamend's policies");
    }
    return access(principal.account(), WRITER_ROLE).iam();
  }

  private synchronized Access access(String account, String role) {
    if (account.equals(fence.account())) {
      return own;
    }
    if (!fence.serves(account)) {
      throw new RefusedException("this stack does not serve account " + account + ".");
    }
    String partition = Arn.partitionOf(clients.region().id());
    String arn = "arn:" + partition + ":iam::" + account + ":role" + Fence.OWN_PATH + role;
    return byRole.computeIfAbsent(
        arn,
        key ->
            new Access(
                clients.withCredentials(
                    StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(own.sts())
                        .refreshRequest(r -> r.roleArn(arn).roleSessionName("iamend"))
                        .build())));
  }

  private static RuntimeException classify(AwsServiceException e) {
    var details = e.awsErrorDetails();
    if (details == null || !REFUSALS.contains(String.valueOf(details.errorCode()))) {
      return e;
    }
    String message = String.valueOf(details.errorMessage());
    return new RefusedException(message.endsWith(".") ? message : message + ".", e);
  }
}
