package io.iamend.doctor;

import io.iamend.aws.SelfReport.Shipped;
import io.iamend.doctor.PrincipalReadiness.Answer;
import io.iamend.doctor.Result.Status;
import io.iamend.report.Terminal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes doctor's report for a terminal. The verdicts come last, so that they stay on screen. */
final class DiagnosisText {
  private static final String INDENT = " ".repeat(13);
  private static final int SUBJECTS_SHOWN = 4;

  private final Hub hub;
  private final StringBuilder text = new StringBuilder();

  DiagnosisText(Hub hub) {
    this.hub = hub;
  }

  DiagnosisText heading(@Nullable Shipped shipped) {
    String runs =
        shipped == null
            ? ""
            : ", runs iamend %s with configuration %s"
                .formatted(shipped.version(), shipped.digest());
    line(
        "The stack %s, in %s of account %s%s."
            .formatted(hub.name(), hub.region(), hub.account(), runs));
    return this;
  }

  DiagnosisText passed(List<Result> results) {
    var fine =
        results.stream()
            .filter(one -> one.status() == Status.PASS || one.status() == Status.SKIPPED)
            .toList();
    grouped(fine, Result::account)
        .forEach(
            (account, own) -> {
              line("");
              line("Account " + account);
              own.forEach(result -> line("    " + finding(List.of(result))));
            });
    return this;
  }

  DiagnosisText problems(List<Problem> problems) {
    if (!problems.isEmpty()) {
      line("");
      line("To mend, in this order:");
    }
    for (Problem problem : problems) {
      line("");
      String number = "%2d. ".formatted(problem.number());
      for (List<Result> alike :
          grouped(problem.results(), one -> one.check() + one.detail()).values()) {
        line(number + finding(alike));
        number = "    ";
      }
      if (!problem.accounts().equals(List.of(hub.account()))) {
        String which = problem.accounts().size() == 1 ? "account " : "each of the accounts ";
        line(
            INDENT
                + "In "
                + which
                + String.join(", ", problem.accounts())
                + (problem.fix() == null ? "." : ":"));
      }
      if (problem.fix() != null) {
        line(INDENT + "$ " + problem.fix());
      }
    }
    return this;
  }

  DiagnosisText verdicts(List<PrincipalReadiness> verdicts) {
    int width =
        verdicts.stream().mapToInt(one -> one.principal().label().length() + 2).max().orElse(0);
    String row = "%-" + Math.max(width, 20) + "s  %-14s %-20s %s";
    grouped(verdicts, one -> one.principal().arn().account())
        .forEach(
            (account, own) -> {
              line("");
              line(
                  row.formatted(
                      "Account " + account, "Denial heard?", "Approval fixes it?", "Mend"));
              for (PrincipalReadiness verdict : own) {
                String numbers =
                    verdict.problems().stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(", "));
                line(
                    row.formatted(
                        "  " + verdict.principal().label(),
                        words(verdict.heard()),
                        words(verdict.fixed()),
                        numbers));
              }
            });
    if (verdicts.stream().anyMatch(PrincipalReadiness::isRegionAssumed)) {
      line("");
      line("A principal whose entry has no `region` was taken to run in " + hub.region() + ".");
    }
    return this;
  }

  String totals(List<Result> results) {
    Function<Status, Long> count =
        status -> results.stream().filter(one -> one.status() == status).count();
    line("");
    line(
        "Checks: %d passed, %d failed, %d could not be checked, %d to note, %d skipped."
            .formatted(
                count.apply(Status.PASS),
                count.apply(Status.FAIL),
                count.apply(Status.UNKNOWN),
                count.apply(Status.WARN),
                count.apply(Status.SKIPPED)));
    return text.toString();
  }

  /** One line for results that differ only in their subjects. */
  private String finding(List<Result> alike) {
    Result first = alike.get(0);
    String code = first.status().code();
    List<String> subjects =
        alike.stream()
            .map(Result::subject)
            .filter(one -> !one.equals(hub.name()))
            .distinct()
            .toList();
    int more = subjects.size() - SUBJECTS_SHOWN;
    String named =
        subjects.stream()
                .limit(SUBJECTS_SHOWN)
                .map(one -> " " + one)
                .collect(Collectors.joining(","))
            + (more > 0 ? " and " + more + " more" : "");
    return "%-8s %s%s: %s"
        .formatted(
            first.status().isGap() ? code.toUpperCase(Locale.ROOT) : code,
            first.check(),
            named,
            first.detail());
  }

  private static String words(Answer answer) {
    return answer == Answer.SUGGESTED_ONLY ? "only suggested" : answer.code();
  }

  private void line(String line) {
    text.append(Terminal.line(line).stripTrailing()).append('\n');
  }

  private static <T> Map<String, List<T>> grouped(List<T> items, Function<T, String> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
