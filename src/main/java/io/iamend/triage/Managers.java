package io.iamend.triage;

import io.iamend.catalog.KopsRole;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.config.ManagedBy;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells what manages a principal: the configuration's word first, then marks in IAM, and otherwise
 * the tool whose naming the principal follows.
 */
final class Managers {
  private static final Pattern TERRAFORM_TAG =
      Pattern.compile(
          "(managed|created|provisioned)[-_ ]?by=(terraform|opentofu|terragrunt).*"
              + "|(terraform|opentofu)=(true|yes|1)|terraform-aws-modules=.*");

  /** Terraform names a policy this way when its author gave it no name. */
  private static final Pattern TERRAFORM_NAME = Pattern.compile("terraform-\\d{18}[0-9a-f]{8}");

  private static final String STACK_TAG = "aws:cloudformation:stack-name";
  private static final String LOGICAL_ID_TAG = "aws:cloudformation:logical-id";

  private Managers() {}

  static ManagedBy of(FixRequest request) {
    return of(
        request.profile(),
        request.principal(),
        request.evidence().iam(),
        request.declaredManager());
  }

  static ManagedBy of(
      Profile profile,
      @Nullable PrincipalArn principal,
      @Nullable IamRecord iam,
      @Nullable ManagedBy declared) {
    if (declared != null) {
      return declared;
    }
    ManagedBy byName = byName(profile.tool(), profile.name(), principal);
    return Optional.ofNullable(iam).flatMap(record -> byMarks(record, byName)).orElse(byName);
  }

  private static Optional<ManagedBy> byMarks(IamRecord record, ManagedBy byName) {
    Map<String, String> tags = record.tags();
    if (tags.entrySet().stream()
        .map(tag -> (tag.getKey() + "=" + tag.getValue()).toLowerCase(Locale.ROOT))
        .anyMatch(TERRAFORM_TAG.asMatchPredicate())) {
      // kops tags every role that it defines, in its Terraform output too.
      boolean ofKops = byName == ManagedBy.KOPS && tags.containsKey("KubernetesCluster");
      return Optional.of(ofKops ? ManagedBy.KOPS_TERRAFORM : ManagedBy.TERRAFORM);
    }
    if (tags.containsKey(STACK_TAG) || tags.containsKey("alpha.eksctl.io/cluster-name")) {
      boolean ofClusterawsadm =
          byName == ManagedBy.CLUSTERAWSADM
              && (tags.getOrDefault(LOGICAL_ID_TAG, "").startsWith("AWSIAM")
                  || tags.getOrDefault(STACK_TAG, "").startsWith("cluster-api-provider-aws"));
      return Optional.of(ofClusterawsadm ? ManagedBy.CLUSTERAWSADM : ManagedBy.CLOUDFORMATION);
    }
    // Terraform often adds one policy to a role that a cluster's tool owns, so this mark is weaker.
    boolean named =
        record.policies().identity().stream()
            .anyMatch(policy -> TERRAFORM_NAME.matcher(policy.name()).matches());
    return Optional.of(ManagedBy.TERRAFORM).filter(found -> named && byName == ManagedBy.MANUAL);
  }

  private static ManagedBy byName(Tool tool, String profile, @Nullable PrincipalArn principal) {
    if (tool == Tool.CAPA && tool.facts().specKey(profile, principal).isPresent()) {
      return ManagedBy.CLUSTERAWSADM;
    }
    boolean namedByKops =
        KopsRole.ofProfile(profile)
            .filter(
                role ->
                    principal == null
                        || (principal.kind() == PrincipalArn.Kind.ROLE
                            && principal.name().startsWith(role.base() + ".")))
            .isPresent();
    return namedByKops ? ManagedBy.KOPS : ManagedBy.MANUAL;
  }
}
