package io.iamend.triage;

import io.iamend.denial.Denial;
import io.iamend.denial.Details;
import io.iamend.denial.Symptom;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.ServiceAccount;
import io.iamend.policy.TrustMismatches;
import io.iamend.policy.TrustPolicy;
import io.iamend.policy.TrustRequest;
import io.iamend.text.Shell;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Explains why a pod got no credentials: a fault of its token, of IRSA or of Pod Identity. None of
 * these is ever patched, because any pod can ask for any role.
 */
final class CredentialCauses {
  static final String POD_HAS_A_ROLE =
      "`kubectl get pod POD -n NAMESPACE -o yaml | grep -E 'AWS_ROLE_ARN|AWS_CONTAINER_CREDENTIALS'`"
          + " prints nothing for a pod with no role of its own.";

  private static final String PROVIDER =
      "`aws iam get-open-id-connect-provider --open-id-connect-provider-arn PROVIDER_ARN`";
  private static final String ONLY_IF_MEANT =
      "If that service account is meant to have the role, correct the trust policy or the"
          + " account's annotation. Any pod can ask for any role, so iamend never patches this.";

  private CredentialCauses() {}

  /** The most specific fault that the error's words show. */
  static Optional<PossibleCause> ofSymptoms(Details details) {
    return details.symptoms().stream()
        .sorted()
        .map(CredentialCauses::of)
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Why a trust policy refused a pod, as exactly as the evidence allows. */
  static Optional<PossibleCause> ofTrustPolicy(Denial denial, @Nullable IamRecord role) {
    Details details = denial.details();
    TrustRequest request = details.trustRequest();
    if (details.shows(Symptom.POD_IDENTITY_REFUSED)) {
      return Optional.of(podIdentityRefused(details));
    }
    if (details.shows(Symptom.SERVICE_NOT_TRUSTED)) {
      return Optional.of(
          setup(
              "The role's trust policy does not name the service that must assume it.",
              "A node's role must trust ec2.amazonaws.com, a cluster's eks.amazonaws.com, and a Pod"
                  + " Identity role pods.eks.amazonaws.com.",
              showTrust(null) + "."));
    }
    if (request != null && denial.principalToRead() != null) {
      return Optional.of(refusedRequest(request, role == null ? null : role.trust()));
    }
    if (!"sts:AssumeRoleWithWebIdentity".equalsIgnoreCase(denial.action())) {
      return Optional.empty();
    }
    return Optional.of(
        setup(
            "The role's trust policy does not accept the pod's token, or the role does not exist.",
            "Compare the service account's namespace and name, and the cluster's OIDC issuer, with "
                + showTrust(null)
                + ".",
            Lookups.best(denial).replace("iamend explain -`", "iamend explain --live -`")
                + " names the difference."));
  }

  static String showTrust(@Nullable PrincipalArn role) {
    return "`aws iam get-role --role-name=%s --query Role.AssumeRolePolicyDocument`"
        .formatted(role == null ? "ROLE" : Shell.quote(role.name()));
  }

  private static PossibleCause refusedRequest(TrustRequest request, @Nullable TrustPolicy trust) {
    String subject = Objects.toString(request.subject(), "a pod");
    String who =
        ServiceAccount.ofSubject(subject).map(sa -> "service account " + sa).orElse(subject);
    String refusal =
        "The trust policy of %s refuses %s"
            .formatted(request.role() == null ? "the role" : request.role().name(), who);
    if (trust == null) {
      String token =
          request.provider() == null
              ? ""
              : " Its token's provider is %s, and its audience is %s."
                  .formatted(request.provider(), Objects.toString(request.audience(), "unknown"));
      return setup(
          refusal + ", or that role does not exist." + token,
          ONLY_IF_MEANT,
          showTrust(request.role()) + ", or `iamend explain --live`, which names the difference.");
    }
    List<String> differences = TrustMismatches.between(trust, request);
    return differences.isEmpty()
        ? setup(
            refusal + ", though it now agrees with all that the record shows of the request.",
            "If the policy was corrected after the denial, restart the pod. Otherwise look at its"
                + " other conditions, and at the organization's resource control policies.",
            showTrust(request.role()) + ".")
        : setup(refusal + ": " + String.join("; ", differences) + ".", ONLY_IF_MEANT, null);
  }

  private static PossibleCause podIdentityRefused(Details details) {
    String why =
        "EKS could not assume a pod's role for Pod Identity. The node's role is not at fault";
    List<String> faults = details.podIdentityFaults();
    if (faults != null && !faults.isEmpty()) {
      return setup(
          why + ". " + String.join(" ", faults),
          "Correct the trust policy, then restart the pod. iamend never patches a trust policy.",
          null);
    }
    TrustRequest request = details.trustRequest();
    String cluster = request == null ? null : request.cluster();
    return setup(
        why
            + (faults == null
                ? "."
                : ", and the trust policies of the cluster's roles now show no difference."),
        "The pod's role must trust pods.eks.amazonaws.com for both sts:AssumeRole and"
            + " sts:TagSession, and its conditions must fit the cluster, namespace and service account.",
        "`aws eks list-pod-identity-associations --cluster-name=%s` lists the candidates%s."
            .formatted(
                cluster == null ? "CLUSTER" : Shell.quote(cluster),
                faults == null
                    ? "; `iamend explain --live` on the CloudTrail record checks each"
                    : ""));
  }

  private static @Nullable PossibleCause of(Symptom symptom) {
    return switch (symptom) {
      case SDK_TOO_OLD ->
          setup(
              "The program's AWS SDK is too old for EKS Pod Identity: it refuses the agent's address.",
              "Upgrade the program to a release from December 2023 or later, or give it IRSA.",
              "`kubectl get pod POD -n NAMESPACE -o jsonpath='{..image}'` shows its release.");
      case NO_STS_MODULE ->
          setup(
              "The program's AWS SDK for Java cannot use IRSA, because its STS module is absent.",
              "Add the `sts` module to the program, in the same version as the rest of the SDK.",
              null);
      case NO_AMBIENT_CREDENTIALS ->
          setup(
              "cert-manager does not let a namespaced Issuer use the role of its own pod.",
              "Use a ClusterIssuer, or give the Issuer a service account of its own under `auth`.",
              null);
      case TOKEN_UNREADABLE ->
          setup(
              "The pod cannot read its service-account token, so it never asked AWS for its role.",
              "If the container does not run as root, set `securityContext.fsGroup` on the pod. If"
                  + " the file is absent, annotate the service account and re-create the pod.",
              "`kubectl get pod POD -n NAMESPACE -o jsonpath='{.spec.securityContext}{.spec.volumes}'`.");
      case NO_OIDC_PROVIDER ->
          setup(
              "The role's account has no IAM OIDC provider for the cluster's issuer.",
              "Create one; on EKS, `eksctl utils associate-iam-oidc-provider --cluster CLUSTER"
                  + " --approve` does. A rebuilt cluster has a new issuer.",
              "`aws iam list-open-id-connect-providers`.");
      case WRONG_AUDIENCE ->
          setup(
              "The token's audience is not among the client ids of the IAM OIDC provider.",
              "Add it with `aws iam add-client-id-to-open-id-connect-provider`. EKS issues"
                  + " sts.amazonaws.com, and kops amazonaws.com.",
              PROVIDER + " lists them.");
      case WRONG_THUMBPRINT ->
          setup(
              "The IAM OIDC provider's thumbprint does not match the issuer's certificate.",
              "Replace it with `aws iam update-open-id-connect-provider-thumbprint`.",
              PROVIDER + ".");
      case ISSUER_UNREACHABLE ->
          setup(
              "STS cannot fetch the discovery document or the keys of the cluster's issuer.",
              "Make both public, and check that they hold the key that now signs tokens.",
              "`curl https://ISSUER/.well-known/openid-configuration` from outside your network.");
      case MALFORMED_ROLE_ARN ->
          setup(
              "The role that the pod asks for is not a valid ARN.",
              "Set the service account's annotation to arn:aws:iam::ACCOUNT:role/NAME, then"
                  + " re-create the pod.",
              "`kubectl get serviceaccount NAME -n NAMESPACE -o yaml`.");
      case POD_IDENTITY_AGENT ->
          setup(
              "The pod got no credentials from the EKS Pod Identity agent.",
              "Check that the agent runs on the node, that no proxy stands in front of"
                  + " 169.254.170.23, and that the service account has an association.",
              "`kubectl logs -n kube-system daemonset/eks-pod-identity-agent`.");
      case NO_CREDENTIALS ->
          setup(
              "The program found no credentials at all, so no policy was consulted.",
              "Give a pod a role of its own with IRSA or Pod Identity, then re-create it. A pod"
                  + " that is meant to use its node's role needs a metadata hop limit of 2.",
              POD_HAS_A_ROLE);
      default -> null;
    };
  }

  private static PossibleCause setup(String why, String remedy, @Nullable String confirm) {
    return new PossibleCause(DiagnosisCode.IDENTITY_SETUP, why, remedy, confirm);
  }
}
