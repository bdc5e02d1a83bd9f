package io.iamend.doctor;

import io.iamend.aws.IamReader;
import io.iamend.catalog.Recognizer;
import io.iamend.config.Configuration;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Fence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.User;

/** Reads from one account's IAM the principals that matter to the stack, and their boundaries. */
final class AccountPrincipals {
  /** kops cuts a longer role name to this length, and the cluster's name is then lost from it. */
  private static final int LONGEST_NAME = 64;

  private final Account account;
  private final Configuration configuration;
  private final IamClient iam;
  private final Map<String, Optional<PolicyDocument>> policies = new HashMap<>();

  AccountPrincipals(Account account, Configuration configuration) {
    this.account = account;
    this.configuration = configuration;
    this.iam = account.clients().iam();
  }

  List<ExaminedPrincipal> read() {
    return Stream.concat(
            iam.listRolesPaginator().roles().stream().map(Role::arn),
            iam.listUsersPaginator().users().stream().map(User::arn))
        .sorted()
        .flatMap(arn -> PrincipalArn.parse(arn).stream())
        .filter(arn -> !arn.path().startsWith(Fence.OWN_PATH) && !arn.isManagedByAws())
        .filter(this::matters)
        .flatMap(arn -> new IamReader(iam).read(arn).stream())
        .map(record -> ExaminedPrincipal.of(record, configuration))
        .toList();
  }

  /** The default version of a managed policy; empty if there is no such policy. */
  Optional<PolicyDocument> policy(String arn) {
    return policies.computeIfAbsent(arn, this::fetch);
  }

  /** A kops workload's role matters too, because the cluster's boundary would be put on it. */
  private boolean matters(PrincipalArn arn) {
    return account.isWritable(arn)
        || configuration.entryFor(arn).isPresent()
        || configuration.scopes().stream().anyMatch(scope -> scope.covers(arn, List.of()))
        || Recognizer.recognize(configuration.catalog(), arn.name(), null).isPresent()
        || arn.name().contains(".sa.")
        || arn.name().length() == LONGEST_NAME;
  }

  private Optional<PolicyDocument> fetch(String arn) {
    try {
      String version = iam.getPolicy(r -> r.policyArn(arn)).policy().defaultVersionId();
      var found = iam.getPolicyVersion(r -> r.policyArn(arn).versionId(version)).policyVersion();
      return Optional.of(PolicyJson.parse(found.document()));
    } catch (NoSuchEntityException e) {
      return Optional.empty();
    }
  }
}
