package io.iamend.denial;

import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Something that an error's own words plainly show about its cause. The more specific come first.
 * Whoever made the call may have chosen those words, so a symptom changes advice and never a patch.
 */
@Internal
public enum Symptom implements Coded {
  /** The SDK refuses the Pod Identity agent's address, because it predates Pod Identity. */
  SDK_TOO_OLD(
      "only loopback hosts are allowed",
      "unsupported host '169.254.170.23'",
      "169.254.170.23 is not a valid container metadata service hostname",
      "credentials) has an invalid host",
      "has an invalid host. host can only be one of",
      "has an invalid host. host should resolve to a loopback"),
  /** The Java SDK lacks the module that exchanges a token for a role. */
  NO_STS_MODULE("the 'sts' service module must be on the class path"),
  /** The role's trust policy does not name the service that was to assume it. */
  SERVICE_NOT_TRUSTED(
      "were not found in the trust relationships of",
      "trust policy of the role provided is invalid",
      "does not exist or the trusted entity is not correct"),
  /** The role's trust policy refuses EKS. */
  POD_IDENTITY_REFUSED("does not have permissions to assume the associated role"),
  /** The pod cannot read its projected service-account token. */
  TOKEN_UNREADABLE(
      "unable to read file at",
      "failed to retrieve jwt",
      "failed fetching webidentity token",
      "serviceaccount/token: permission denied",
      "serviceaccount/token': permission denied",
      "serviceaccount/token: no such file",
      "permission denied: '/var/run/secrets/",
      "permission denied, open '/var/run/secrets/",
      "failed to read authorization token"),
  NO_OIDC_PROVIDER("no openidconnect provider found"),
  WRONG_AUDIENCE("incorrect token audience"),
  WRONG_THUMBPRINT("match configured thumbprint"),
  /** STS cannot fetch the issuer's discovery document or keys. */
  ISSUER_UNREACHABLE("retrieve verification key", "idpcommunicationerror"),
  MALFORMED_ROLE_ARN("request arn is invalid"),
  /**
   * The pod gets no credentials from the Pod Identity agent, for another reason than those above.
   */
  POD_IDENTITY_AGENT(
      "169.254.170.23",
      "credentials from container-role",
      "credentials from eks auth",
      "fetching credentials: service account token",
      "has no service account role association"),
  /** cert-manager keeps its pod's own role from a namespaced Issuer. */
  NO_AMBIENT_CREDENTIALS("enable ambient credentials"),
  /** The SDK found no role of the pod's own, and could not reach the instance's either. */
  NO_CREDENTIALS(
      "nocredentialproviders",
      "unable to locate credentials",
      "no ec2 imds role found",
      "ec2rolerequesterror",
      "unable to load credentials from any",
      "unable to load aws credentials from any",
      "could not load credentials from any",
      "no valid credential sources",
      "nocredentialserror",
      "missing credentials in config",
      "missingcredentialserror",
      "sign request without credentials",
      "unable to get iam security credentials",
      "role must be associated with service account"),
  NO_SPOT_ROLE("servicelinkedrolecreationnotpermitted", "service-linked role for ec2 spot"),
  NO_NODE_GROUP_ROLE("create service linked role: awsserviceroleforamazoneksnodegroup"),
  /** The call would make an S3 object or bucket public. */
  PUBLIC_ACCESS("acl=\"public-read", "blockpublicacls", "blockpublicpolicy", "because public "),
  /** Another service was refused when it used a KMS key for the caller. */
  KMS_KEY("access to kms is not allowed"),
  /** EC2 could not use the KMS key of a new instance's volume. */
  VOLUME_KEY("client error on launch", "invalidkmskey.invalidstate"),
  /** An EFS file system refused a mount. */
  MOUNT_REFUSED("access denied by server while mounting"),
  /** Karpenter's trial call, which it makes with values that no real instance would have. */
  TRIAL_CALL("authcheckfailed", "controller isn't authorized to call"),
  /** The caller is a role that tried to assume that same role. */
  ASSUMES_ITSELF,
  /** The session is named for an EC2 instance, so the credentials are the instance profile's. */
  INSTANCE_SESSION;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> phrases;

  Symptom(String... phrases) {
    this.phrases = List.of(phrases);
  }

  /** The symptoms whose phrases stand in the text. */
  public static Set<Symptom> in(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(symptom -> symptom.phrases.stream().anyMatch(lower::contains))
        .collect(Collectors.toSet());
  }
}
