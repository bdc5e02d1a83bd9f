package io.iamend.explain;

import io.iamend.denial.Denial;
import io.iamend.denial.Details;
import io.iamend.triage.Decision;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers recent decisions, because a broken controller repeats one call for days. */
final class DecisionCache {
  private static final int REMEMBERED = 1_024;

  /** A decision with its id, which takes two hashes to work out. */
  record Known(Decision decision, String id) {}

  private final Function<Denial, Decision> decide;
  private final Map<Denial, Known> recent = new LinkedHashMap<>(16, 0.75f, true);
  private Map.@Nullable Entry<Denial, Known> first;

  DecisionCache(Function<Denial, Decision> decide) {
    this.decide = decide;
  }

  Known of(Denial denial) {
    // Hashing a record for the first time takes 20 ms, which one pasted error need not wait for.
    if (first == null) {
      first = Map.entry(denial, decided(denial));
      return first.getValue();
    }
    if (recent.isEmpty()) {
      recent.put(withoutParticulars(first.getKey()), first.getValue());
    }
    Denial question = withoutParticulars(denial);
    Known known = recent.get(question);
    if (known == null) {
      known = decided(denial);
      recent.put(question, known);
      if (recent.size() > REMEMBERED) {
        recent.remove(recent.keySet().iterator().next());
      }
    }
    return known;
  }

  private Known decided(Denial denial) {
    Decision decision = decide.apply(denial);
    return new Known(decision, decision.id());
  }

  /**
   * Every encoded message and authorization id differs, so only their presence counts. The advice
   * quotes the first.
   */
  private static Denial withoutParticulars(Denial denial) {
    Denial.Occurrence occurrence = denial.occurrence();
    Details details = denial.details();
    return new Denial(
        denial.caller(),
        denial.action(),
        denial.resource(),
        denial.cause(),
        denial.context(),
        denial.blockingPolicy(),
        denial.encodedMessage() == null ? null : "",
        denial.hints(),
        new Denial.Occurrence(null, null, occurrence.account(), occurrence.region(), null),
        details.authorizationId() == null ? details : details.withAuthorizationId(""));
  }
}
