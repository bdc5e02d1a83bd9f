package io.iamend.policy;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A request's condition keys, whose case IAM ignores. A key with no values is known to be absent.
 *
 * @param complete whether a key that is not listed is absent too, rather than unknown
 */
public record RequestContext(Map<String, List<String>> keys, boolean complete) {
  public static final RequestContext UNKNOWN = new RequestContext(Map.of(), false);
  public static final RequestContext EMPTY = new RequestContext(Map.of(), true);

  public RequestContext {
    Map<String, List<String>> lowered = new HashMap<>();
    keys.forEach((key, values) -> lowered.put(key.toLowerCase(Locale.ROOT), List.copyOf(values)));
    keys = Map.copyOf(lowered);
  }

  public RequestContext with(String key, String... values) {
    Map<String, List<String>> more = new HashMap<>(keys);
    more.put(key.toLowerCase(Locale.ROOT), List.of(values));
    return new RequestContext(more, complete);
  }

  /** The key's values, or nothing where they are unknown. */
  public Optional<List<String>> lookup(String key) {
    List<String> values = keys.get(key.toLowerCase(Locale.ROOT));
    return values == null && complete ? Optional.of(List.of()) : Optional.ofNullable(values);
  }
}
