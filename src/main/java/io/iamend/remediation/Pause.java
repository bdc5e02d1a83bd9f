package io.iamend.remediation;

import io.iamend.text.Json;

/** The switch that stops new grants. Its revision numbers the stack's own history. */
record Pause(boolean on, long revision) {
  static Pause in(Store store) {
    Store.Item item = store.get(Items.PAUSE).orElse(null);
    return new Pause(Items.body(item).path("paused").asBoolean(), Items.revision(item));
  }

  Store.Write unchanged() {
    return new Store.Check(Items.PAUSE, revision);
  }

  Store.Write flipped() {
    return Items.put(Items.PAUSE, revision, Json.object().put("paused", !on));
  }
}
