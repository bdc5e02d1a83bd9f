package io.iamend.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.doctor.Result.Status;
import io.iamend.report.Terminal;
import io.iamend.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Every check's result, for people and for scripts. */
public final class Diagnosis {
  private static final String INDENT = " ".repeat(11);

  private final String stack;
  private final List<Result> results;

  Diagnosis(String stack, List<Result> results) {
    this.stack = stack;
    this.results = List.copyOf(results);
  }

  /** A check that could not run counts as a gap. */
  public boolean isHealthy() {
    return results.stream().noneMatch(result -> result.status().isGap());
  }

  public String text() {
    Map<String, List<Result>> byAccount =
        results.stream()
            .collect(
                Collectors.groupingBy(Result::account, LinkedHashMap::new, Collectors.toList()));
    var text = new StringBuilder();
    byAccount.forEach(
        (account, own) -> {
          text.append("Account ").append(account).append('\n');
          own.forEach(result -> text.append(lines(result)));
          text.append('\n');
        });
    return text
        + "%d passed, %d failed, %d could not be checked, %d to note, %d skipped.\n"
            .formatted(
                count(Status.PASS),
                count(Status.FAIL),
                count(Status.UNKNOWN),
                count(Status.WARN),
                count(Status.SKIPPED))
        + (isHealthy() ? "" : "Run each fix from the checkout, with its account's credentials.\n");
  }

  public JsonNode json() {
    ObjectNode json = Json.object().put("stack", stack).put("healthy", isHealthy());
    ArrayNode checks = json.putArray("checks");
    for (Result result : results) {
      checks
          .addObject()
          .put("check", result.check())
          .put("account", result.account())
          .put("subject", result.subject())
          .put("status", result.status().code())
          .put("detail", result.detail())
          .put("fix", result.fix());
    }
    return json;
  }

  private String lines(Result result) {
    String code = result.status().code();
    String label = result.status().isGap() ? code.toUpperCase(Locale.ROOT) : code;
    String subject = result.subject().equals(stack) ? "" : " " + result.subject();
    String line = "  %-8s %s%s: %s".formatted(label, result.check(), subject, result.detail());
    String fix = result.fix();
    return Terminal.line(line)
        + "\n"
        + (fix == null ? "" : INDENT + "$ " + Terminal.line(fix) + "\n");
  }

  private long count(Status status) {
    return results.stream().filter(result -> result.status() == status).count();
  }
}
