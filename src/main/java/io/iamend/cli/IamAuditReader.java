package io.iamend.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.audit.LastAccessed;
import io.iamend.aws.AwsClients;
import io.iamend.check.SavedAccount;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AccessAdvisorUsageGranularityType;
import software.amazon.awssdk.services.iam.model.GetServiceLastAccessedDetailsResponse;
import software.amazon.awssdk.services.iam.model.JobStatusType;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;
import software.amazon.awssdk.services.iam.model.ServiceLastAccessed;

/**
 * Reads one account's IAM for an audit. The account's controllers share IAM's rate limit with it,
 * so it makes one call at a time, at most five a second, and backs off when it is throttled.
 */
final class IamAuditReader {
  private static final Duration BETWEEN_CALLS = Duration.ofMillis(200);
  private static final int MOST_ATTEMPTS = 10;
  private static final int MOST_POLLS = 60;
  private static final int PROGRESS_EVERY = 25;
  private static final List<String> LISTS =
      List.of("RoleDetailList", "UserDetailList", "GroupDetailList", "Policies");

  /** A last-accessed report that IAM is making. */
  private record Job(PrincipalArn principal, String id, int polls) {}

  private final IamClient iam;
  private final Consumer<String> progress;
  private long nextCall = System.nanoTime();

  IamAuditReader(AwsClients clients, Consumer<String> progress) {
    this.progress = progress;
    // The short waits are for server errors. Throttling keeps the SDK's own, which reach 20 s.
    var retries =
        AwsRetryStrategy.standardRetryStrategy().toBuilder()
            .maxAttempts(MOST_ATTEMPTS)
            .backoffStrategy(BackoffStrategy.fixedDelay(BETWEEN_CALLS))
            .build();
    iam = clients.build(IamClient.builder().overrideConfiguration(c -> c.retryStrategy(retries)));
  }

  /** Every page, joined as the AWS CLI joins them, so that files and IAM have one reader. */
  SavedAccount details() {
    ObjectNode all = Json.object();
    var pages = iam.getAccountAuthorizationDetailsPaginator(r -> {}).iterator();
    for (int count = 1; pages.hasNext(); count++) {
      JsonNode page = json(paced(pages::next));
      LISTS.forEach(list -> page.path(list).forEach(all.withArrayProperty(list)::add));
      progress.accept("read page " + count + " of its roles, users and policies");
    }
    return new SavedAccount(all);
  }

  /**
   * Asks for every report before it collects any, since IAM takes some seconds to make one. A
   * principal whose report fails, or is not ready in time, is left out.
   *
   * @param reports filled as they arrive, so that a failure midway loses none
   */
  void lastAccessed(List<PrincipalArn> principals, Map<PrincipalArn, LastAccessed> reports) {
    Deque<Job> waiting = new ArrayDeque<>();
    for (PrincipalArn principal : principals) {
      try {
        waiting.add(new Job(principal, start(principal), 0));
        report("asked for", waiting.size(), principals.size());
      } catch (NoSuchEntityException e) {
        progress.accept(principal + " was deleted during the audit");
      }
    }
    while (!waiting.isEmpty()) {
      Job job = waiting.remove();
      var first = paced(() -> iam.getServiceLastAccessedDetails(r -> r.jobId(job.id())));
      if (first.jobStatus() == JobStatusType.COMPLETED) {
        reports.put(job.principal(), collect(job, first));
        report("received", reports.size(), principals.size());
      } else if (first.jobStatus() == JobStatusType.IN_PROGRESS && job.polls() < MOST_POLLS) {
        // With few jobs waiting, the pace alone would use up a job's polls in seconds.
        nextCall += Duration.ofSeconds(1).dividedBy(waiting.size() + 1L).toNanos();
        waiting.add(new Job(job.principal(), job.id(), job.polls() + 1));
      }
    }
  }

  private String start(PrincipalArn principal) {
    return paced(
            () ->
                iam.generateServiceLastAccessedDetails(
                    r ->
                        r.arn(principal.toString())
                            .granularity(AccessAdvisorUsageGranularityType.ACTION_LEVEL)))
        .jobId();
  }

  private LastAccessed collect(Job job, GetServiceLastAccessedDetailsResponse first) {
    Set<String> services = new HashSet<>();
    Set<String> actions = new HashSet<>();
    var page = first;
    while (true) {
      for (ServiceLastAccessed service : page.servicesLastAccessed()) {
        if (service.lastAuthenticated() == null) {
          services.add(service.serviceNamespace());
        }
        service.trackedActionsLastAccessed().stream()
            .filter(action -> action.lastAccessedTime() == null)
            .forEach(action -> actions.add(service.serviceNamespace() + ":" + action.actionName()));
      }
      if (!Boolean.TRUE.equals(page.isTruncated())) {
        return new LastAccessed(services, actions);
      }
      String marker = page.marker();
      page = paced(() -> iam.getServiceLastAccessedDetails(r -> r.jobId(job.id()).marker(marker)));
    }
  }

  private void report(String verb, int done, int total) {
    if (done % PROGRESS_EVERY == 0 || done == total) {
      progress.accept("%s %d of %d last-accessed reports".formatted(verb, done, total));
    }
  }

  private <T> T paced(Supplier<T> call) {
    for (long wait = nextCall - System.nanoTime(); wait > 0; wait = nextCall - System.nanoTime()) {
      LockSupport.parkNanos(wait);
    }
    nextCall = System.nanoTime() + BETWEEN_CALLS.toNanos();
    return call.get();
  }

  /** The SDK's member names are the keys that the AWS CLI prints. */
  private static JsonNode json(Object value) {
    if (value instanceof SdkPojo pojo) {
      ObjectNode node = Json.object();
      for (var field : pojo.sdkFields()) {
        Object member = field.getValueOrDefault(pojo);
        if (member != null) {
          node.set(field.memberName(), json(member));
        }
      }
      return node;
    }
    if (value instanceof List<?> items) {
      ArrayNode array = Json.array();
      items.forEach(item -> array.add(json(item)));
      return array;
    }
    return value instanceof Boolean flag
        ? BooleanNode.valueOf(flag)
        : new TextNode(value.toString());
  }
}
