package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far each channel has got with one subject, and the lease that keeps deliveries single. */
final class Progress {
  /**
   * One channel's place.
   *
   * @param delivered the sequence of the last notice that it took
   * @param count the finding's count as the channel last showed it
   * @param linked whether the finding had a pull request by then
   */
  record Place(int delivered, @Nullable String reference, long count, boolean linked) {
    static Place showing(
        @Nullable TrackedFinding finding, int delivered, @Nullable String reference) {
      return finding == null
          ? new Place(delivered, reference, 0, false)
          : new Place(
              delivered, reference, finding.finding().count(), finding.pullRequest() != null);
    }

    boolean isBehind(@Nullable TrackedFinding finding) {
      return finding != null
          && reference != null
          && !equals(showing(finding, delivered, reference));
    }
  }

  private final Store store;
  private final Store.Key key;
  private final Map<String, Place> places = new TreeMap<>();
  private long revision;
  @Nullable Instant leasedUntil;

  Progress(Store store, String subject) {
    this.store = store;
    this.key = Items.progress(subject);
    Store.Item item = store.get(key).orElse(null);
    JsonNode body = Items.body(item);
    this.revision = Items.revision(item);
    this.leasedUntil = Fields.instant(body, "leasedUntil");
    for (var channel : body.path("channels").properties()) {
      JsonNode place = channel.getValue();
      places.put(
          channel.getKey(),
          new Place(
              place.path("delivered").asInt(),
              Json.text(place, "reference"),
              place.path("count").asLong(),
              place.path("linked").asBoolean()));
    }
  }

  Place of(Channel channel) {
    return places.getOrDefault(channel.name(), new Place(0, null, 0, false));
  }

  void advance(Channel channel, Place place) {
    places.put(channel.name(), place);
    save(List.of());
  }

  void save(List<Store.Write> others) {
    ObjectNode body = Json.object().put("leasedUntil", Objects.toString(leasedUntil, null));
    ObjectNode channels = body.putObject("channels");
    places.forEach(
        (name, place) ->
            channels
                .putObject(name)
                .put("delivered", place.delivered())
                .put("reference", place.reference())
                .put("count", place.count())
                .put("linked", place.linked()));
    List<Store.Write> writes = new ArrayList<>(others);
    writes.add(Items.put(key, revision, body));
    Conflict.commit(store, writes);
    revision++;
  }
}
