package io.iamend.denial;

import io.iamend.policy.RequestContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects condition keys within bounds. A key that does not fit stays unknown, never partial. */
final class ContextKeys {
  private final Map<String, List<String>> keys = new HashMap<>();
  private long characters;

  void put(String key, @Nullable String value) {
    if (value != null) {
      put(key, List.of(value));
    }
  }

  void put(String key, List<String> values) {
    long size = key.length();
    for (String value : values) {
      size += value.length();
    }
    if (keys.size() < Bounds.CONTEXT_KEYS
        && values.size() <= Bounds.CONTEXT_VALUES
        && characters + size <= Bounds.CONTEXT_CHARACTERS) {
      keys.put(key, values);
      characters += size;
    }
  }

  RequestContext toContext() {
    return new RequestContext(keys, false);
  }
}
