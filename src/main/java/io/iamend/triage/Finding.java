package io.iamend.triage;

import io.iamend.denial.Denial;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the denials that led to one decision, whatever their session or node.
 *
 * @param resources a bounded sample, because a caller can invent any number of names
 */
public record Finding(
    Decision decision,
    long count,
    List<String> resources,
    @Nullable Instant firstSeen,
    @Nullable Instant lastSeen) {
  public static final int RESOURCE_SAMPLE = 5;

  public Finding {
    resources = resources.stream().distinct().sorted().limit(RESOURCE_SAMPLE).toList();
  }

  public static Finding of(Decision decision, Denial denial) {
    Instant time = denial.occurrence().time();
    return new Finding(decision, 1, Stream.ofNullable(denial.resource()).toList(), time, time);
  }

  public String id() {
    return decision.id();
  }

  /**
   * Adds repeats of the same finding. One patch can be reached by a denial that states its cause
   * and by one that doesn't; the better-founded decision stands, whatever the order.
   */
  public Finding plus(Finding repeats) {
    Comparator<Decision> strongestFirst =
        Comparator.comparing(Decision::verdict)
            .thenComparing(Decision::inferred)
            .thenComparing(Decision::cause);
    return new Finding(
        strongestFirst.compare(repeats.decision, decision) < 0 ? repeats.decision : decision,
        count + repeats.count,
        Stream.concat(resources.stream(), repeats.resources.stream()).toList(),
        times(firstSeen, repeats.firstSeen).min(Comparator.naturalOrder()).orElse(null),
        times(lastSeen, repeats.lastSeen).max(Comparator.naturalOrder()).orElse(null));
  }

  private static Stream<Instant> times(@Nullable Instant first, @Nullable Instant second) {
    return Stream.of(first, second).filter(Objects::nonNull);
  }
}
