package io.iamend.policy;

import java.util.List;

/** One key's test in a Condition block, such as {@code StringEquals aws:ResourceTag/x [y]}. */
public record Condition(String operator, String key, List<String> values) {
  public Condition {
    values = List.copyOf(values);
  }

  public static Condition of(String operator, String key, String... values) {
    return new Condition(operator, key, List.of(values));
  }

  /** Whether every request that passes this test passes {@code other}, as far as text shows. */
  public boolean implies(Condition other) {
    if (!operator.equals(other.operator) || !key.equalsIgnoreCase(other.key)) {
      return false;
    }
    return operator.contains("Not")
        ? values.containsAll(other.values)
        : other.values.containsAll(values);
  }

  @Override
  public String toString() {
    return operator + " " + key + " " + String.join(", ", values);
  }
}
