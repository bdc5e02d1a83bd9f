package io.iamend.tight;

import io.iamend.policy.Condition;
import java.util.List;

/** One way in which a tightened action is allowed. A call may need several, one per resource. */
record TightForm(List<String> resources, List<Condition> conditions) {
  static TightForm anywhere(Condition... conditions) {
    return on(List.of("*"), conditions);
  }

  static TightForm on(List<String> resources, Condition... conditions) {
    return new TightForm(resources, List.of(conditions));
  }
}
