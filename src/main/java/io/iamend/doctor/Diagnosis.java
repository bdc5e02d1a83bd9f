package io.iamend.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.SelfReport.Shipped;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The report of one run of {@code iamend doctor}: every check, the problems in the order to mend
 * them, and the verdict on each principal. It is unrelated to the diagnosis of a denial.
 */
public final class Diagnosis {
  private final Hub hub;
  private final @Nullable Shipped shipped;
  private final List<Result> results;
  private final List<Problem> problems;
  private final List<PrincipalReadiness> verdicts;

  Diagnosis(
      Hub hub,
      @Nullable Shipped shipped,
      List<Result> results,
      List<Problem> problems,
      List<PrincipalReadiness> verdicts) {
    this.hub = hub;
    this.shipped = shipped;
    this.results = results.stream().distinct().toList();
    this.problems = problems;
    this.verdicts = verdicts;
  }

  /** A check that could not run counts as a gap. */
  public boolean isHealthy() {
    return results.stream().noneMatch(result -> result.status().isGap());
  }

  /** The problems and the verdicts. */
  public String text() {
    return new DiagnosisText(hub)
        .heading(shipped)
        .problems(problems)
        .verdicts(verdicts)
        .totals(results);
  }

  /** As {@link #text}, after a line for each check that found nothing wrong. */
  @Internal
  public String fullText() {
    return new DiagnosisText(hub)
        .heading(shipped)
        .passed(results)
        .problems(problems)
        .verdicts(verdicts)
        .totals(results);
  }

  public JsonNode json() {
    ObjectNode json =
        Json.object()
            .put("stack", hub.name())
            .put("healthy", isHealthy())
            .put("version", shipped == null ? null : shipped.version())
            .put("configuration", shipped == null ? null : shipped.digest());
    ArrayNode checks = json.putArray("checks");
    results.forEach(result -> write(result, checks).put("fix", result.fix()));
    ArrayNode toMend = json.putArray("problems");
    for (Problem problem : problems) {
      ObjectNode one = toMend.addObject().put("number", problem.number());
      ArrayNode found =
          one.put("status", problem.status().code()).put("fix", problem.fix()).putArray("checks");
      problem.results().forEach(result -> write(result, found));
    }
    ArrayNode principals = json.putArray("principals");
    for (PrincipalReadiness verdict : verdicts) {
      ArrayNode numbers =
          principals
              .addObject()
              .put("principal", verdict.principal().arn().toString())
              .put("region", verdict.region())
              .put("heard", verdict.heard().code())
              .put("fixed", verdict.fixed().code())
              .putArray("problems");
      verdict.problems().forEach(numbers::add);
    }
    return json;
  }

  private static ObjectNode write(Result result, ArrayNode list) {
    return list.addObject()
        .put("check", result.check())
        .put("account", result.account())
        .put("subject", result.subject())
        .put("status", result.status().code())
        .put("detail", result.detail());
  }
}
