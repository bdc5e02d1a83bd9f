package io.iamend.catalog;

import io.iamend.text.Coded;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A blank in a catalog statement. Its value is a literal: it can hold no wildcard or variable. */
public enum Variable implements Coded {
  PARTITION("--partition", "aws[a-z-]{0,20}"),
  ACCOUNT("--account", "\\d{12}"),
  REGION("--region", "[a-z]{2,4}(-[a-z]{1,16}){1,2}-\\d{1,2}"),
  CLUSTER("--cluster", "[A-Za-z0-9][\\w.-]{0,252}"),
  /** The state store's bucket. */
  STATE_BUCKET("--state-store", "[a-z0-9][a-z0-9._-]{1,254}"),
  /** The bucket and its key prefix, if any; a cluster's state is under {@code STORE/CLUSTER/}. */
  STATE_STORE("--state-store", "[a-z0-9][a-z0-9._-]{1,254}(/[\\w+=,.@-]{1,128}){0,16}"),
  DNS_ZONE("--dns-zone", "[A-Z0-9]{1,32}"),
  /** CAPA's namePrefix. */
  NAME_PREFIX("--name-prefix", "[\\w+=,.@-]{0,63}"),
  /** CAPA's nameSuffix. */
  NAME_SUFFIX("--name-suffix", "[\\w+=,.@-]{0,63}"),
  /** CAPA's eks.kmsAliasPrefix, without its star. */
  KMS_ALIAS_PREFIX("--kms-alias-prefix", "[\\w/-]{1,250}"),
  /** CAPA's s3Buckets.namePrefix. */
  BUCKET_PREFIX("--bucket-prefix", "[a-z0-9][a-z0-9.-]{0,62}"),
  /** The ARN of the key that encrypts etcd's volumes. */
  KMS_KEY("--kms-key", "arn:aws[a-z-]{0,20}:kms:[a-z0-9-]{1,32}:\\d{12}:key/[\\w-]{1,128}"),
  /** The bucket of kops's serviceAccountIssuerDiscovery.discoveryStore. */
  DISCOVERY_BUCKET("--discovery-bucket", "[a-z0-9][a-z0-9.-]{1,62}"),
  /** The ARN in KOPS_AWS_ROLE_ARN. */
  OPERATOR_ROLE("--operator-role", "arn:aws[a-z-]{0,20}:iam::\\d{12}:role/[\\w+=,.@/-]{1,576}"),

  // Names that kops derives from the cluster's, hashing those that would be too long.
  CONTROL_PLANE_ROLE(KopsRole.CONTROL_PLANE::nameIn),
  NODE_ROLE(KopsRole.NODE::nameIn),
  APISERVER_ROLE(KopsRole.APISERVER::nameIn),
  BASTION_ROLE(KopsRole.BASTION::nameIn),
  CLOUD_CONTROLLER_MANAGER_ROLE(KopsRole.CLOUD_CONTROLLER_MANAGER::nameIn),
  LOAD_BALANCER_CONTROLLER_ROLE(KopsRole.LOAD_BALANCER_CONTROLLER::nameIn),
  TERMINATION_HANDLER_ROLE(KopsRole.TERMINATION_HANDLER::nameIn),
  CERT_MANAGER_ROLE(KopsRole.CERT_MANAGER::nameIn),
  CLUSTER_AUTOSCALER_ROLE(KopsRole.CLUSTER_AUTOSCALER::nameIn),
  DNS_CONTROLLER_ROLE(KopsRole.DNS_CONTROLLER::nameIn),
  EBS_CSI_CONTROLLER_ROLE(KopsRole.EBS_CSI_CONTROLLER::nameIn),
  EXTERNAL_DNS_ROLE(KopsRole.EXTERNAL_DNS::nameIn),
  KARPENTER_ROLE(KopsRole.KARPENTER::nameIn),
  KUBE_ROUTER_ROLE(KopsRole.KUBE_ROUTER::nameIn),
  QUEUE_NAME(KopsNames::terminationQueue),
  RULE_PREFIX(KopsNames::rulePrefix),

  /** The VPC to which the VPC CNI's scoped policy is limited. */
  VPC_ID("--vpc-id", "vpc-[0-9a-f]{1,32}"),
  /** The group to which the cluster autoscaler's minimal policy is limited. */
  AUTO_SCALING_GROUP("--auto-scaling-group", "[\\w+=,.@-]{1,255}");

  private final String flag;
  private final Pattern form;
  private final String placeholder = "{{" + code() + "}}";

  @SuppressWarnings("ImmutableEnumChecker") // Every one is a pure function.
  private final @Nullable UnaryOperator<String> fromCluster;

  Variable(String flag, String form) {
    this.flag = flag;
    this.form = Pattern.compile(form);
    this.fromCluster = null;
  }

  Variable(UnaryOperator<String> fromCluster) {
    this.flag = "--cluster";
    this.form = Pattern.compile("[\\w.-]{1,80}");
    this.fromCluster = fromCluster;
  }

  /** Whether its value follows from the cluster's name, so that nobody gives it. */
  public boolean isDerived() {
    return fromCluster != null;
  }

  @Nullable String derive(@Nullable String cluster) {
    return fromCluster == null || cluster == null ? null : fromCluster.apply(cluster);
  }

  /** How the catalog writes it. Braces are doubled so that IAM's own variables stay apart. */
  public String placeholder() {
    return placeholder;
  }

  /** The command-line flag that gives its value. */
  public String flag() {
    return flag;
  }

  public boolean accepts(String value) {
    return form.matcher(value).matches();
  }
}
