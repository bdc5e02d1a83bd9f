package io.iamend.remediation;

import io.iamend.text.Json;
import java.time.Instant;
import java.util.List;

/** Lets a signed request be used once. */
public interface ReplayGuard {
  /** True the first time only. The token is remembered at least until {@code expires}. */
  boolean firstUse(String token, Instant expires);

  /** A guard that every function of the stack shares. */
  static ReplayGuard in(Store store) {
    return (token, expires) ->
        store.commit(
            List.of(StoredItems.put(StoredItems.usedToken(token), 0, Json.object(), expires)));
  }
}
