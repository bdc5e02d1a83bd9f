package io.iamend.trail;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.export.Period;
import io.iamend.denial.export.Sink;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.cloudtrail.CloudTrailClient;
import software.amazon.awssdk.services.cloudtrail.model.Event;
import software.amazon.awssdk.services.cloudtrail.model.LookupEventsResponse;

/** One region's management events of the last 90 days, through cloudtrail:LookupEvents. */
public final class EventHistory {
  /** An account may call twice a second in a region, for 50 events each. */
  private static final Duration BETWEEN_CALLS = Duration.ofMillis(520);

  private static final int PAGE_SIZE = 50;
  private static final int MOST_ATTEMPTS = 6;

  private final CloudTrailClient cloudTrail;
  private final String name;
  private final LongSupplier nanoClock;
  private final Consumer<Duration> sleep;
  private long nextCall;

  public EventHistory(AwsClients clients) {
    this(clients, System::nanoTime, EventHistory::sleep);
  }

  EventHistory(AwsClients clients, LongSupplier nanoClock, Consumer<Duration> sleep) {
    // The SDK's own retries would come faster than the limit allows.
    cloudTrail =
        clients.build(
            CloudTrailClient.builder()
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry())));
    name = "event history of " + clients.region();
    this.nanoClock = nanoClock;
    this.sleep = sleep;
    nextCall = nanoClock.getAsLong();
  }

  /** Reads newest first. A page that cannot be had ends it, and is reported as unreadable. */
  public void read(Period period, Sink sink) {
    String token = null;
    int page = 1;
    try {
      do {
        LookupEventsResponse response = fetch(period, token);
        response.events().forEach(event -> read(event, sink));
        token = response.nextToken();
        page++;
      } while (token != null && !token.isEmpty());
    } catch (SdkException e) {
      sink.unreadable(name + ": page " + page + ": " + AwsErrors.describe(e));
    }
  }

  private void read(Event event, Sink sink) {
    try {
      CloudTrailRecords.read(Json.parse(Objects.toString(event.cloudTrailEvent(), "")))
          .ifPresent(sink::denial);
      sink.records(1);
    } catch (InputException e) {
      sink.unreadable(name + ": event " + event.eventId() + ": " + e.getMessage());
    }
  }

  private LookupEventsResponse fetch(Period period, @Nullable String token) {
    for (int attempt = 1; ; attempt++) {
      sleep.accept(Duration.ofNanos(Math.max(0, nextCall - nanoClock.getAsLong())));
      nextCall = nanoClock.getAsLong() + BETWEEN_CALLS.toNanos();
      try {
        return cloudTrail.lookupEvents(
            r ->
                r.startTime(period.since())
                    .endTime(period.until())
                    .maxResults(PAGE_SIZE)
                    .nextToken(token));
      } catch (SdkException e) {
        if (attempt == MOST_ATTEMPTS || !mayPass(e, token)) {
          throw e;
        }
        // Others in the account share the limit.
        nextCall = nanoClock.getAsLong() + (BETWEEN_CALLS.toNanos() << attempt);
      }
    }
  }

  /** A network fault is worth waiting out only once the service has been reached. */
  private static boolean mayPass(SdkException e, @Nullable String token) {
    return e instanceof AwsServiceException service
        ? service.isThrottlingException() || service.statusCode() >= 500
        : token != null;
  }

  private static void sleep(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }
}
