package io.iamend.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport.Declared;
import io.iamend.doctor.Result.Status;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudtrail.CloudTrailClient;
import software.amazon.awssdk.services.cloudtrail.model.CloudTrailException;
import software.amazon.awssdk.services.cloudtrail.model.DescribeTrailsRequest;
import software.amazon.awssdk.services.cloudtrail.model.DescribeTrailsResponse;
import software.amazon.awssdk.services.cloudtrail.model.EventSelector;
import software.amazon.awssdk.services.cloudtrail.model.GetEventSelectorsRequest;
import software.amazon.awssdk.services.cloudtrail.model.GetEventSelectorsResponse;
import software.amazon.awssdk.services.cloudtrail.model.GetTrailStatusRequest;
import software.amazon.awssdk.services.cloudtrail.model.GetTrailStatusResponse;
import software.amazon.awssdk.services.cloudtrail.model.Trail;

/** Organization and shadow trails, which the emulator does not have. */
class TrailChecksTest {
  private static final String HOME = "eu-west-1";

  /** {@code selects} is a ReadWriteType, or "denied" where its settings may not be read. */
  private record Stored(Trail trail, boolean logging, String selects) {}

  private final Map<String, Stored> trails = new HashMap<>();

  @Test
  void anOrganizationsTrailFromAnotherRegionCounts() {
    add(trail("org").isOrganizationTrail(true), true, "All");

    assertThat(check("us-east-1").status()).isEqualTo(Status.PASS);
  }

  @Test
  void aSingleRegionTrailCountsOnlyAtHome() {
    add(trail("local").isMultiRegionTrail(false), true, "All");

    assertThat(check(HOME).status()).isEqualTo(Status.PASS);
    assertThat(check("us-west-2").status()).isEqualTo(Status.FAIL);
  }

  @Test
  void theGlobalRegionNeedsGlobalServiceEvents() {
    add(trail("regional").includeGlobalServiceEvents(false), true, "All");

    assertThat(check("us-west-2").status()).isEqualTo(Status.PASS);
    assertThat(check("us-east-1").status()).isEqualTo(Status.FAIL);
  }

  @Test
  void oneTrailCanTakeTheReadsAndAnotherTheWrites() {
    add(trail("writes"), true, "WriteOnly");
    assertThat(check(HOME).detail()).contains("takes all reads of");
    assertThat(check(HOME).fix()).contains("config/trail.yaml", "CreateTrail=true");

    add(trail("reads"), true, "ReadOnly");
    assertThat(check(HOME).status()).isEqualTo(Status.PASS);
  }

  @Test
  void aStoppedTrailIsStartedInItsHomeRegion() {
    add(trail("org").isOrganizationTrail(true), false, "All");

    Result result = check("us-east-1");

    assertThat(result.detail()).contains("management account");
    assertThat(result.fix())
        .isEqualTo("aws cloudtrail start-logging --name " + arn("org") + " --region eu-west-1");
  }

  @Test
  void aTrailThatCannotBeReadLeavesTheCheckOpenUnlessAnotherSuffices() {
    add(trail("hidden"), true, "denied");
    assertThat(check(HOME).status()).isEqualTo(Status.UNKNOWN);
    assertThat(
            new Diagnosis(Hubs.with(), null, List.of(check(HOME)), List.of(), List.of())
                .isHealthy())
        .isFalse();

    add(trail("own"), true, "All");
    assertThat(check(HOME).status()).isEqualTo(Status.PASS);
  }

  private Result check(String region) {
    var clients =
        AwsClients.at(
            URI.create("http://unused.invalid"),
            Region.of(HOME),
            AnonymousCredentialsProvider.create());
    String stackId = "arn:aws:cloudformation:eu-west-1:123456789012:stack/iamend/1";
    var hub = new Hub(clients, "iamend", key -> Optional.empty(), key -> stackId);
    var member = new Account("111122223333", hub, clients, List.<Declared>of());
    return new TrailChecks(member, ignored -> new FakeCloudTrail()).management(region);
  }

  private void add(Trail.Builder builder, boolean logging, String selects) {
    Trail trail = builder.build();
    trails.put(trail.trailARN(), new Stored(trail, logging, selects));
  }

  private static Trail.Builder trail(String name) {
    return Trail.builder()
        .name(name)
        .trailARN(arn(name))
        .homeRegion(HOME)
        .isMultiRegionTrail(true)
        .includeGlobalServiceEvents(true);
  }

  private static String arn(String name) {
    return "arn:aws:cloudtrail:eu-west-1:999999999999:trail/" + name;
  }

  /** Every trail is a shadow here: listed only on request, and known only by its ARN. */
  private final class FakeCloudTrail implements CloudTrailClient {
    @Override
    public DescribeTrailsResponse describeTrails(DescribeTrailsRequest request) {
      var listed = trails.values().stream().filter(one -> request.includeShadowTrails());
      return DescribeTrailsResponse.builder().trailList(listed.map(Stored::trail).toList()).build();
    }

    @Override
    public GetTrailStatusResponse getTrailStatus(GetTrailStatusRequest request) {
      return GetTrailStatusResponse.builder().isLogging(stored(request.name()).logging()).build();
    }

    @Override
    public GetEventSelectorsResponse getEventSelectors(GetEventSelectorsRequest request) {
      String selects = stored(request.trailName()).selects();
      if (selects.equals("denied")) {
        throw CloudTrailException.builder().message("not authorized").build();
      }
      return GetEventSelectorsResponse.builder()
          .eventSelectors(EventSelector.builder().readWriteType(selects).build())
          .build();
    }

    @Override
    public String serviceName() {
      return SERVICE_NAME;
    }

    @Override
    public void close() {}

    private Stored stored(String arn) {
      return Objects.requireNonNull(trails.get(arn), arn);
    }
  }
}
