package io.iamend.remediation;

import io.iamend.text.Internal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads how deliveries stand, for {@code show} and {@code doctor}. It reads only the outbox. */
@Internal
public final class Deliveries {
  private final Store store;

  public Deliveries(Store store) {
    this.store = store;
  }

  /** Every failure that no later delivery has mended. */
  public List<DeliveryFailure> failures() {
    return store.list(Store.Table.OUTBOX, DeliveryProgress.FAILURES, "").stream()
        .flatMap(item -> failuresIn(item).stream())
        .toList();
  }

  /** The failures of one incident or finding. */
  public List<DeliveryFailure> failuresOf(String subject) {
    return failuresIn(store.get(DeliveryProgress.failuresKey(subject)).orElse(null));
  }

  /** The address of the incident's pull request, whether that is open or closed. */
  public Optional<String> pullRequestOf(String incidentId) {
    return Optional.ofNullable(DeliveryProgress.load(store, incidentId).pullRequest());
  }

  private static List<DeliveryFailure> failuresIn(Store.@Nullable Item item) {
    return StoredFields.list(StoredItems.body(item).path("failures"), DeliveryFailure::read);
  }
}
