package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far each channel has got with one subject. A worker takes the lease before it calls any
 * channel, so two workers never announce the same change. Failures are also copied to a partition
 * of their own, which can be listed without reading every subject.
 */
final class DeliveryProgress {
  static final String FAILURES = "failure";

  /** One channel's place in the subject's notices. */
  static final class Place {
    /** The sequence of the last notice that the channel took. */
    int delivered;

    /** For a finding, what the channel returned, such as its message's id. */
    @Nullable String reference;

    /** For a finding, the count that the channel last showed. */
    long count;

    /** For a finding, whether the channel has shown its pull request. */
    boolean linked;

    /** For an incident, a hash of all that the channel was last given. */
    String shown = "";

    /** For an incident, what {@link AlertRules} remembers. */
    ObjectNode alerted = Json.object();

    /** For an incident, what the channel itself remembers. */
    ObjectNode notes = Json.object();

    DeliveryAttempts.@Nullable Failed failed;

    private static Place read(JsonNode node) {
      var place = new Place();
      place.delivered = node.path("delivered").asInt();
      place.reference = Json.text(node, "reference");
      place.count = node.path("count").asLong();
      place.linked = node.path("linked").asBoolean();
      place.shown = node.path("shown").asText();
      place.alerted = copyOf(node.path("alerted"));
      place.notes = copyOf(node.path("notes"));
      place.failed = node.has("failed") ? DeliveryAttempts.Failed.read(node.path("failed")) : null;
      return place;
    }

    private static ObjectNode copyOf(JsonNode node) {
      return node instanceof ObjectNode object ? object.deepCopy() : Json.object();
    }

    private ObjectNode toJson() {
      ObjectNode node =
          Json.object()
              .put("delivered", delivered)
              .put("reference", reference)
              .put("count", count)
              .put("linked", linked);
      if (!shown.isEmpty() || !notes.isEmpty()) {
        node.put("shown", shown).set("alerted", alerted.deepCopy());
        node.set("notes", notes.deepCopy());
      }
      return failed == null ? node : node.set("failed", failed.toJson());
    }
  }

  private final Store store;
  private final String subject;
  private final Map<String, Place> places = new TreeMap<>();
  private long revision;
  private long failuresRevision;
  private List<DeliveryFailure> savedFailures;
  private @Nullable Instant leasedUntil;
  private @Nullable String pullRequest;

  private DeliveryProgress(Store store, String subject, Store.@Nullable Item item) {
    this.store = store;
    this.subject = subject;
    JsonNode body = StoredItems.body(item);
    this.revision = StoredItems.revision(item);
    this.failuresRevision = body.path("failuresRevision").asLong();
    this.leasedUntil = StoredFields.instant(body, "leasedUntil");
    this.pullRequest = Json.text(body, "pullRequest");
    for (var channel : body.path("channels").properties()) {
      places.put(channel.getKey(), Place.read(channel.getValue()));
    }
    this.savedFailures = failures();
  }

  static DeliveryProgress load(Store store, String subject) {
    return new DeliveryProgress(
        store, subject, store.get(StoredItems.progress(subject)).orElse(null));
  }

  /** The progress of those of the subjects that have any, in one read. */
  static List<DeliveryProgress> loadAll(Store store, Collection<String> subjects) {
    return store.getAll(subjects.stream().map(StoredItems::progress).toList()).values().stream()
        .map(item -> new DeliveryProgress(store, item.key().sort(), item))
        .toList();
  }

  static Store.Key failuresKey(String subject) {
    return new Store.Key(Store.Table.OUTBOX, FAILURES, subject);
  }

  String subject() {
    return subject;
  }

  Place of(Channel channel) {
    return of(channel.name());
  }

  Place of(String name) {
    return places.computeIfAbsent(name, absent -> new Place());
  }

  @Nullable String pullRequest() {
    return pullRequest;
  }

  void linkTo(@Nullable String address) {
    pullRequest = address;
  }

  List<DeliveryFailure> failures() {
    return places.values().stream()
        .map(place -> place.failed)
        .filter(Objects::nonNull)
        .map(DeliveryAttempts.Failed::failure)
        .toList();
  }

  /** Drops the failures of channels that have been turned off, and says whether there were any. */
  boolean forgetFailuresExcept(List<? extends Channel> channels) {
    List<String> names = channels.stream().map(Channel::name).toList();
    places.forEach((name, place) -> place.failed = names.contains(name) ? place.failed : null);
    return !failures().equals(savedFailures);
  }

  boolean isLeased(Instant now) {
    return leasedUntil != null && now.isBefore(leasedUntil);
  }

  /**
   * Takes the lease, or throws {@link WriteConflictException} if another worker has saved
   * meanwhile.
   */
  void lease(Instant now) {
    leasedUntil = now.plus(Notifier.LEASE);
    save(List.of());
  }

  /** Gives up the lease, and deletes the notices up to this sequence. */
  void release(List<Notice> notices, int deliveredByAll) {
    leasedUntil = null;
    save(
        notices.stream()
            .filter(notice -> notice.sequence() <= deliveredByAll)
            .limit(Store.LARGEST_COMMIT - 2)
            .<Store.Write>map(notice -> new Store.Delete(notice.key()))
            .toList());
  }

  void save(List<Store.Write> others) {
    List<Store.Write> writes = new ArrayList<>(others);
    List<DeliveryFailure> failures = failures();
    long nextFailuresRevision = failuresRevision;
    if (!failures.equals(savedFailures)) {
      writes.add(listing(failures));
      nextFailuresRevision = failures.isEmpty() ? 0 : failuresRevision + 1;
    }
    ObjectNode body =
        Json.object()
            .put("leasedUntil", Objects.toString(leasedUntil, null))
            .put("pullRequest", pullRequest)
            .put("failuresRevision", nextFailuresRevision);
    ObjectNode channels = body.putObject("channels");
    places.forEach((name, place) -> channels.set(name, place.toJson()));
    writes.add(StoredItems.put(StoredItems.progress(subject), revision, body));
    WriteConflictException.commit(store, writes);
    revision++;
    failuresRevision = nextFailuresRevision;
    savedFailures = failures;
  }

  private Store.Write listing(List<DeliveryFailure> failures) {
    ObjectNode body = Json.object();
    body.putArray("failures").addAll(failures.stream().map(DeliveryFailure::toJson).toList());
    return failures.isEmpty()
        ? new Store.Delete(failuresKey(subject))
        : StoredItems.put(failuresKey(subject), failuresRevision, body);
  }
}
