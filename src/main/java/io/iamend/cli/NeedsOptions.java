package io.iamend.cli;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Phase;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.compare.DeclaredFeatures;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.config.PrincipalEntry;
import io.iamend.plan.Planner;
import io.iamend.plan.Selection;
import io.iamend.policy.Arn;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The profile and the flags that {@code policy} and {@code check} share. */
final class NeedsOptions {
  private static final List<String> PARTITIONS = List.of("aws", "aws-cn", "aws-us-gov");

  /**
   * The isolated and sovereign clouds, and that of kops's golden files: their regions are unknown.
   */
  private static final Pattern SEPARATE_PARTITIONS =
      Pattern.compile("aws-(iso(-[a-z])?|eusc|test)");

  private final Map<Variable, @Nullable String> values = new EnumMap<>(Variable.class);

  @Parameters(
      index = "0",
      paramLabel = "PROFILE",
      description =
          "Such as kops/node, capa/controllers or addon/karpenter; `iamend catalog` lists them.")
  private String profile = "";

  @Option(
      names = "--release",
      paramLabel = "V",
      description =
          "The release of kops, CAPA or the add-on. Default: the newest known; for a boundary, every release.")
  private @Nullable String release;

  @Option(
      names = "--feature",
      paramLabel = "F",
      split = ",",
      description = "A feature in use, beside upstream's defaults.")
  private List<String> features = new ArrayList<>();

  @Option(
      names = "--without",
      paramLabel = "F",
      split = ",",
      description = "A feature that is off, such as route53 or eks.")
  private List<String> without = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Take features and names from a kops cluster spec or an AWSIAMConfiguration.")
  private @Nullable Path from;

  @Option(
      names = "--state-store",
      paramLabel = "s3://BUCKET",
      description = "kops's state store, with its prefix if it has one.")
  private @Nullable String stateStore;

  @Option(
      names = "--phase",
      paramLabel = "PHASE",
      split = ",",
      description = "For kops/operator: read, create, update or delete. Each includes read.")
  private List<String> phases = new ArrayList<>();

  @Option(
      names = "--with-gaps",
      description = "Include the calls that upstream makes and its own policy omits.")
  private boolean withGaps;

  @Option(names = "--tight", description = "Hold changes to the resources that the cluster owns.")
  private boolean tight;

  @Option(
      names = "--pass-role-path",
      paramLabel = "/PATH/",
      description = "With --tight: pass only the roles under this IAM path.")
  private @Nullable String passRolePath;

  @Option(
      names = "--boundary",
      description =
          "A permissions boundary for all the roles that share one, instead of one role's policy.")
  private boolean boundary;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "A configuration, for its own profiles and for what it declares about the principal.")
  private @Nullable Path config;

  @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster's name.")
  void cluster(@Nullable String value) {
    values.put(Variable.CLUSTER, value);
  }

  @Option(names = "--account", paramLabel = "ID", description = "The AWS account.")
  void account(@Nullable String value) {
    values.put(Variable.ACCOUNT, value);
  }

  @Option(names = "--partition", paramLabel = "P", description = "Default: the region's, or aws.")
  void partition(@Nullable String value) {
    values.put(Variable.PARTITION, value);
  }

  @Option(names = "--region", paramLabel = "R", description = "The cluster's region.")
  void region(@Nullable String value) {
    values.put(Variable.REGION, value);
  }

  @Option(names = "--dns-zone", paramLabel = "ID", description = "The Route 53 hosted zone's id.")
  void dnsZone(@Nullable String value) {
    values.put(Variable.DNS_ZONE, value == null ? null : value.replaceFirst("^/hostedzone/", ""));
  }

  @Option(names = "--name-prefix", paramLabel = "TEXT", description = "CAPA's namePrefix.")
  void namePrefix(@Nullable String value) {
    values.put(Variable.NAME_PREFIX, value);
  }

  @Option(names = "--name-suffix", paramLabel = "TEXT", description = "CAPA's nameSuffix.")
  void nameSuffix(@Nullable String value) {
    values.put(Variable.NAME_SUFFIX, value);
  }

  @Option(
      names = "--kms-alias-prefix",
      paramLabel = "TEXT",
      description = "CAPA's eks.kmsAliasPrefix, without its star.")
  void kmsAliasPrefix(@Nullable String value) {
    values.put(Variable.KMS_ALIAS_PREFIX, value);
  }

  @Option(
      names = "--bucket-prefix",
      paramLabel = "TEXT",
      description = "CAPA's s3Buckets.namePrefix.")
  void bucketPrefix(@Nullable String value) {
    values.put(Variable.BUCKET_PREFIX, value);
  }

  @Option(names = "--kms-key", paramLabel = "ARN", description = "The key on etcd's volumes.")
  void kmsKey(@Nullable String value) {
    values.put(Variable.KMS_KEY, value);
  }

  @Option(
      names = "--discovery-bucket",
      paramLabel = "NAME",
      description = "The bucket of kops's discoveryStore.")
  void discoveryBucket(@Nullable String value) {
    values.put(Variable.DISCOVERY_BUCKET, value);
  }

  @Option(
      names = "--operator-role",
      paramLabel = "ARN",
      description = "The role in KOPS_AWS_ROLE_ARN.")
  void operatorRole(@Nullable String value) {
    values.put(Variable.OPERATOR_ROLE, value);
  }

  @Option(names = "--vpc-id", paramLabel = "ID", description = "The VPC in an add-on's policy.")
  void vpcId(@Nullable String value) {
    values.put(Variable.VPC_ID, value);
  }

  @Option(
      names = "--auto-scaling-group",
      paramLabel = "NAME",
      description = "The Auto Scaling group in an add-on's policy.")
  void autoScalingGroup(@Nullable String value) {
    values.put(Variable.AUTO_SCALING_GROUP, value);
  }

  boolean boundary() {
    return boundary;
  }

  Planner planner() {
    return plannerFor(null);
  }

  /** The flags, with what the configuration declares about the principal where they are silent. */
  Planner plannerFor(@Nullable PrincipalArn principal) {
    Catalog bundled = BundledCatalog.load();
    Configuration configuration =
        config == null ? Configuration.empty(bundled) : ConfigurationReader.read(config, bundled);
    Catalog catalog = configuration.catalog();
    Profile wanted = catalog.profile(profile);
    // A release of kops means nothing for an add-on's profile.
    Optional<PrincipalEntry> entry =
        Optional.ofNullable(principal)
            .flatMap(configuration::entryFor)
            .filter(
                one ->
                    one.profile() == null
                        || catalog.profile(one.profile()).tool() == wanted.tool());
    var flags = new Selection(release, features, without, bindings());
    return new Planner(
        catalog,
        profile,
        entry.map(one -> flags.orElse(declaredBy(one, wanted))).orElse(flags),
        from,
        new Planner.Shape(
            phases.stream().map(code -> Coded.parse(Phase.class, "phase", code)).toList(),
            withGaps,
            tight,
            passRolePath));
  }

  private Selection declaredBy(PrincipalEntry entry, Profile wanted) {
    DeclaredFeatures declared = DeclaredFeatures.of(from == null ? entry.features() : null);
    Predicate<String> applies =
        name -> wanted.featureNames().contains(name) || !wanted.turnedOffBy(name).isEmpty();
    return new Selection(
        Objects.toString(entry.release(), null),
        declared.with().stream().filter(applies).toList(),
        declared.without().stream().filter(applies).toList(),
        entry.bindings());
  }

  private Bindings bindings() {
    Bindings bindings = Bindings.NONE.withStateStore(stateStore);
    for (var given : values.entrySet()) {
      try {
        bindings = bindings.with(given.getKey(), given.getValue());
      } catch (InputException e) {
        throw e.in(given.getKey().flag());
      }
    }
    bindings.get(Variable.PARTITION).ifPresent(this::requireRealPartition);
    return bindings;
  }

  /** IAM would take a policy for the wrong partition, and it would allow nothing. */
  private void requireRealPartition(String partition) {
    if (!PARTITIONS.contains(partition) && !SEPARATE_PARTITIONS.matcher(partition).matches()) {
      throw new InputException(
          "unknown partition \"%s\". Valid: %s"
              .formatted(partition, String.join(", ", PARTITIONS)));
    }
    String region = values.get(Variable.REGION);
    if (region != null
        && PARTITIONS.contains(partition)
        && !Arn.partitionOf(region).equals(partition)) {
      throw new InputException(
          "--region %s is in the partition %s, not in %s"
              .formatted(region, Arn.partitionOf(region), partition));
    }
  }
}
