package io.iamend.doctor;

import io.iamend.aws.AwsErrors;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.cloudtrail.CloudTrailClient;
import software.amazon.awssdk.services.cloudtrail.model.Trail;

/** EventBridge hears only what a logging trail selects. Several trails can share that work. */
final class TrailChecks {
  private static final String ANY_SERVICE = "ec2.amazonaws.com";

  private record Known(Trail trail, boolean logging, Selectors selectors) {}

  /** The trails that apply to one region, and why any of them could not be read. */
  private record Survey(List<Known> trails, List<String> unreadable) {}

  private final Account account;
  private final Function<String, CloudTrailClient> clientIn;
  private final Map<String, Survey> byRegion = new HashMap<>();
  private final Map<String, Known> byArn = new HashMap<>();

  TrailChecks(Account account, Function<String, CloudTrailClient> clientIn) {
    this.account = account;
    this.clientIn = clientIn;
  }

  Result management(String region) {
    Question question = account.question("trail", region);
    return question.ask(
        () -> {
          boolean global = region.equals(account.hub().globalRegion());
          Function<String, BiPredicate<Known, Boolean>> logs =
              source ->
                  (one, reads) ->
                      one.selectors().logsManagement(reads, source)
                          && (!global
                              || Boolean.TRUE.equals(one.trail().includeGlobalServiceEvents()));
          String what = "management events" + (global ? ", global services' included" : "");
          String fix = Fixes.deployTrail(account, "CreateTrail=true");
          Result result = judge(question, region, what, logs.apply(ANY_SERVICE), fix);
          if (result.status() == Status.PASS
              && !lacking(logging(region), logs.apply(Selectors.KMS)).isEmpty()) {
            String detail = result.detail() + ", but not KMS's, so KMS denials go unheard";
            return question.answer(Status.WARN, detail, fix);
          }
          return result;
        });
  }

  /** {@code region} is the bucket's; where it is unknown, only multi-region trails count. */
  Result dataEvents(String stateStore, @Nullable String region) {
    Question question = account.question("data-events", "s3://" + stateStore);
    String s3 = "arn:" + account.hub().partition() + ":s3:::";
    var buckets = new TreeSet<String>();
    if (account.isHub()) {
      buckets.addAll(account.hub().list("StateBucketArns"));
    }
    account.stateStores().forEach(store -> buckets.add(s3 + Account.bucketOf(store)));
    return question.ask(
        () ->
            judge(
                question,
                region == null ? account.hub().region() : region,
                "its objects",
                (one, reads) ->
                    (region != null || Boolean.TRUE.equals(one.trail().isMultiRegionTrail()))
                        && one.selectors().logsObjects(reads, s3 + stateStore + "/"),
                Fixes.deployTrail(account, "StateBucketArns=" + String.join(",", buckets))));
  }

  private Result judge(
      Question question, String region, String what, BiPredicate<Known, Boolean> logs, String fix) {
    List<Known> logging = logging(region);
    List<String> lacking = lacking(logging, logs);
    if (lacking.isEmpty()) {
      String names =
          logging.stream()
              .filter(one -> logs.test(one, true) || logs.test(one, false))
              .map(one -> one.trail().name())
              .collect(Collectors.joining(" and "));
      return question.pass(names + " logs reads and writes of " + what);
    }
    Survey survey = survey(region);
    if (!survey.unreadable().isEmpty()) {
      return question.unknown(String.join("; ", survey.unreadable()));
    }
    Optional<Trail> stopped =
        survey.trails().stream()
            .filter(one -> !one.logging() && lacking(List.of(one), logs).isEmpty())
            .map(Known::trail)
            .findFirst();
    if (stopped.isPresent()) {
      return start(question, stopped.get());
    }
    return question.fail(
        "no logging trail takes all %s of %s".formatted(String.join(" and ", lacking), what), fix);
  }

  private static Result start(Question question, Trail trail) {
    boolean shared = Boolean.TRUE.equals(trail.isOrganizationTrail());
    return question.fail(
        "the trail %s is stopped%s"
            .formatted(
                trail.name(),
                shared ? "; start it from the organization's management account" : ""),
        Fixes.command(
            "aws cloudtrail start-logging --name",
            shared ? trail.trailARN() : trail.name(),
            "--region",
            trail.homeRegion()));
  }

  private static List<String> lacking(List<Known> trails, BiPredicate<Known, Boolean> logs) {
    return List.of("reads", "writes").stream()
        .filter(kind -> trails.stream().noneMatch(one -> logs.test(one, kind.equals("reads"))))
        .toList();
  }

  private List<Known> logging(String region) {
    return survey(region).trails().stream().filter(Known::logging).toList();
  }

  private Survey survey(String region) {
    return byRegion.computeIfAbsent(region, this::list);
  }

  /** Shadow trails are other regions' multi-region trails, and the organization's. */
  private Survey list(String region) {
    var survey = new Survey(new ArrayList<>(), new ArrayList<>());
    for (Trail trail :
        clientIn.apply(region).describeTrails(r -> r.includeShadowTrails(true)).trailList()) {
      if (Boolean.TRUE.equals(trail.isMultiRegionTrail()) || region.equals(trail.homeRegion())) {
        try {
          survey.trails().add(byArn.computeIfAbsent(trail.trailARN(), arn -> read(trail)));
        } catch (SdkException e) {
          survey.unreadable().add("the trail " + trail.name() + ": " + AwsErrors.describe(e));
        }
      }
    }
    return survey;
  }

  /** A shadow trail answers only to its ARN. */
  private Known read(Trail trail) {
    CloudTrailClient home = clientIn.apply(trail.homeRegion());
    var selectors = home.getEventSelectors(r -> r.trailName(trail.trailARN()));
    return new Known(
        trail,
        Boolean.TRUE.equals(home.getTrailStatus(r -> r.name(trail.trailARN())).isLogging()),
        new Selectors(selectors.eventSelectors(), selectors.advancedEventSelectors()));
  }
}
