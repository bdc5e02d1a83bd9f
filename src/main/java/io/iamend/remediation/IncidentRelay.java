package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.DeliveryProgress.Place;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies a finding's notices to its incident, where they are numbered again. The copy and the
 * record of it are one transaction, so each notice reaches the incident exactly once.
 */
final class IncidentRelay {
  /** The name of the relay's place in a finding's progress. */
  static final String PLACE = "incident";

  private static final int LARGEST_COPY = Store.LARGEST_COMMIT - 3;

  private IncidentRelay() {}

  /** {@code toldBy} names the channels that have a message for this finding alone. */
  static void copy(
      Store store,
      DeliveryProgress finding,
      List<Notice> notices,
      String incidentId,
      List<String> toldBy) {
    Place place = finding.of(PLACE);
    var counterKey = new Store.Key(Store.Table.OUTBOX, "relayed", incidentId);
    while (place.delivered < Notice.newest(notices)) {
      int before = place.delivered;
      List<Notice> part =
          notices.stream().filter(one -> one.sequence() > before).limit(LARGEST_COPY).toList();
      place.delivered = Notice.newest(part);
      WriteConflictException.retrying(
          () -> {
            Store.Item counter = store.get(counterKey).orElse(null);
            int sequence = StoredItems.body(counter).path("sequence").asInt();
            List<Store.Write> writes = new ArrayList<>();
            for (Notice notice : part) {
              ObjectNode content = notice.content().deepCopy();
              content.putNull("patch").set("toldBy", Json.array(toldBy));
              writes.add(new Notice(incidentId, ++sequence, content).write());
            }
            ObjectNode next = Json.object().put("sequence", sequence);
            writes.add(StoredItems.put(counterKey, StoredItems.revision(counter), next));
            finding.save(writes);
            return sequence;
          });
    }
  }

  static boolean wasToldBy(Channel channel, Notice copy) {
    return Json.strings(copy.content().path("toldBy")).contains(channel.name());
  }
}
