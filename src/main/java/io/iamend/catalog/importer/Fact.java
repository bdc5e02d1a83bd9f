package io.iamend.catalog.importer;

import io.iamend.catalog.Phase;
import java.util.List;

/** What is known of one form in one release. */
record Fact(List<String> features, List<Phase> phases, String source) {
  Fact {
    features = features.stream().distinct().sorted().toList();
    phases = phases.stream().distinct().sorted().toList();
  }

  /** Whether the two can share one catalog entry, which then cites the earlier source. */
  boolean continuesAs(Fact later) {
    return features.equals(later.features) && phases.equals(later.phases);
  }
}
