package io.iamend.remediation;

import io.iamend.text.Json;
import org.jspecify.annotations.Nullable;

/** The switch that stops new grants. Its revision numbers the stack's own history. */
record Pause(boolean on, long revision) {
  static Pause in(Store store) {
    return of(store.get(StoredItems.PAUSE).orElse(null));
  }

  static Pause of(Store.@Nullable Item item) {
    return new Pause(StoredItems.body(item).path("paused").asBoolean(), StoredItems.revision(item));
  }

  Store.Write unchanged() {
    return new Store.Check(StoredItems.PAUSE, revision);
  }

  Store.Write flipped() {
    return StoredItems.put(StoredItems.PAUSE, revision, Json.object().put("paused", !on));
  }
}
