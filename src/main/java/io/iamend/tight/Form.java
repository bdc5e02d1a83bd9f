package io.iamend.tight;

import io.iamend.policy.Condition;
import java.util.List;

/** One way in which a tightened action is allowed. A call may need several, one per resource. */
record Form(List<String> resources, List<Condition> conditions) {
  static Form anywhere(Condition... conditions) {
    return on(List.of("*"), conditions);
  }

  static Form on(List<String> resources, Condition... conditions) {
    return new Form(resources, List.of(conditions));
  }
}
