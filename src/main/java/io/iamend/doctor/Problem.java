package io.iamend.doctor;

import io.iamend.doctor.Result.Status;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one command mends, however many checks and accounts found it.
 *
 * @param number its place in the order of mending, from 1
 */
record Problem(int number, List<Result> results) {
  /**
   * The order of mending: the stack itself, then what lets a denial be heard, then what lets it be
   * granted, then who is told. Dead letters come last, since they would only fail again earlier.
   */
  private static final List<String> ORDER =
      List.of(
          ("configuration version deployed-file member bus-policy access rule spoke-role forwarding"
                  + " trail data-events writes writable approvers required-boundary boundary"
                  + " inline-space pause release slack slack-approvers delivery subscribers dead-letters organization")
              .split(" "));

  private static final Comparator<Result> URGENT_FIRST =
      Comparator.comparing((Result result) -> !result.status().isGap())
          .thenComparingInt(result -> ORDER.indexOf(result.check()));

  static List<Problem> among(List<Result> results) {
    List<List<Result>> groups =
        List.copyOf(
            results.stream()
                .filter(result -> result.status().isGap() || result.status() == Status.WARN)
                .distinct()
                .sorted(URGENT_FIRST)
                .collect(
                    Collectors.groupingBy(
                        result -> Objects.toString(result.fix(), result.check() + result.detail()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    return groups.stream().map(group -> new Problem(groups.indexOf(group) + 1, group)).toList();
  }

  Status status() {
    return results.get(0).status();
  }

  @Nullable String fix() {
    return results.get(0).fix();
  }

  List<String> accounts() {
    return results.stream().map(Result::account).distinct().sorted().toList();
  }
}
