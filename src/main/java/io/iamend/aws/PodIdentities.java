package io.iamend.aws;

import io.iamend.denial.Denial;
import io.iamend.policy.Arn;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PodIdentityAssociation;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.ServiceAccount;
import io.iamend.policy.TrustMismatches;
import io.iamend.policy.TrustPolicy;
import io.iamend.policy.TrustRequest;
import io.iamend.text.Internal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.eks.EksClient;

/**
 * Reads one account's EKS Pod Identity associations. EKS cannot list them by role, and tells each
 * one's role only in a call of its own, so what was read is kept for a few minutes.
 */
@Internal
public final class PodIdentities {
  private static final Duration KEPT = Duration.ofMinutes(5);
  private static final int MOST_FAULTS = 5;
  private static final Set<Integer> PASSING = Set.of(502, 503, 504);

  private final AwsClients clients;
  private final IamReader iam;
  private final InstantSource clock;
  private final Map<Region, EksClient> eks = new HashMap<>();
  private final Map<String, Optional<List<PodIdentityAssociation>>> byCluster = new HashMap<>();
  private final Map<String, Optional<List<String>>> faultsByCluster = new HashMap<>();
  private Instant keptUntil = Instant.MIN;

  public PodIdentities(AwsClients clients, IamReader iam, InstantSource clock) {
    this.clients = clients;
    this.iam = iam;
    this.clock = clock;
  }

  /**
   * The record with the associations that name it, in the clusters of the clients' region. EKS is
   * asked only about a role that trusts it.
   */
  public synchronized IamRecord addTo(IamRecord record) {
    TrustPolicy trust = record.trust();
    if (trust == null || !trust.trustsService(TrustPolicy.POD_IDENTITY_SERVICE)) {
      return record;
    }
    forgetOld();
    Region region = clients.region();
    List<String> clusters =
        unlessRefused(() -> eks(region).listClustersPaginator().clusters().stream().toList())
            .orElse(List.of());
    return record.withPodIdentities(
        clusters.stream()
            .flatMap(cluster -> associations(region, cluster).orElse(List.of()).stream())
            .filter(one -> one.role().uniqueName().equals(record.arn().uniqueName()))
            .toList());
  }

  /**
   * A node's refused Pod Identity call, with what is wrong in the trust policies of its cluster's
   * roles. Its record names no role, so each association is tried. Any other denial is unchanged.
   */
  public synchronized Denial withFaults(Denial denial) {
    Arn cluster = Optional.ofNullable(denial.podIdentityCluster()).flatMap(Arn::parse).orElse(null);
    if (cluster == null) {
      return denial;
    }
    forgetOld();
    return faultsByCluster
        .computeIfAbsent(cluster.toString(), key -> faultsOf(cluster))
        .map(faults -> denial.withDetails(denial.details().withPodIdentityFaults(faults)))
        .orElse(denial);
  }

  private Optional<List<String>> faultsOf(Arn cluster) {
    String name = cluster.resource().substring(cluster.resource().indexOf('/') + 1);
    try {
      return associations(Region.of(cluster.region()), name)
          .map(
              all ->
                  all.stream()
                      .flatMap(one -> faultOf(one, cluster).stream())
                      .limit(MOST_FAULTS)
                      .toList());
    } catch (SdkException e) {
      // The finding is worth having without them, and then says how to look for the fault.
      return Optional.empty();
    }
  }

  private Optional<String> faultOf(PodIdentityAssociation association, Arn cluster) {
    ServiceAccount pod = association.serviceAccount();
    var request =
        new TrustRequest(association.role(), null, null, pod.subject(), cluster.toString());
    List<String> differences =
        iam.trustPolicy(association.role())
            .map(trust -> TrustMismatches.between(trust, request))
            .orElse(List.of("the role does not exist"));
    return differences.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Role %s, for service account %s: %s."
                .formatted(association.role().name(), pod, String.join("; ", differences)));
  }

  private Optional<List<PodIdentityAssociation>> associations(Region region, String cluster) {
    return byCluster.computeIfAbsent(
        region + " " + cluster, key -> unlessRefused(() -> read(eks(region), cluster)));
  }

  private static List<PodIdentityAssociation> read(EksClient eks, String cluster) {
    List<PodIdentityAssociation> found = new ArrayList<>();
    for (var listed :
        eks.listPodIdentityAssociationsPaginator(r -> r.clusterName(cluster)).associations()) {
      var pod = new ServiceAccount(listed.namespace(), listed.serviceAccount());
      String role =
          eks.describePodIdentityAssociation(
                  r -> r.clusterName(cluster).associationId(listed.associationId()))
              .association()
              .roleArn();
      PrincipalArn.parse(role)
          .ifPresent(arn -> found.add(new PodIdentityAssociation(cluster, pod, arn)));
    }
    return found;
  }

  private EksClient eks(Region region) {
    return eks.computeIfAbsent(
        region,
        key ->
            new AwsClients(key, clients.credentials(), clients.http(), clients.endpoint())
                .build(EksClient.builder()));
  }

  private void forgetOld() {
    if (clock.instant().isAfter(keptUntil)) {
      byCluster.clear();
      faultsByCluster.clear();
      keptUntil = clock.instant().plus(KEPT);
    }
  }

  /** Reading EKS is optional, so a lasting refusal is no error. A passing fault still is. */
  private static <T> Optional<T> unlessRefused(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (AwsServiceException e) {
      if (e.isThrottlingException() || PASSING.contains(e.statusCode())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
