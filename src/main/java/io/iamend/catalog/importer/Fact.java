package io.iamend.catalog.importer;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Phase;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is known of one form in one release.
 *
 * @param optional whether some clusters rightly lack it, for a reason that no feature stands for
 */
record Fact(List<String> features, List<Phase> phases, String source, boolean optional) {
  Fact {
    features = features.stream().distinct().sorted().toList();
    phases = phases.stream().distinct().sorted().toList();
  }

  static Fact of(Permission held) {
    return new Fact(
        held.features(), held.phases(), held.provenance().source(), held.provenance().optional());
  }

  /** The fact for a form that has both reasons to be there. It cites this one's source. */
  Fact or(Fact other) {
    boolean always = features.isEmpty() || other.features.isEmpty();
    return new Fact(
        always ? List.of() : Stream.concat(features.stream(), other.features.stream()).toList(),
        Stream.concat(phases.stream(), other.phases.stream()).toList(),
        source,
        optional);
  }

  /** Whether the two can share one catalog entry, which then cites the earlier source. */
  boolean continuesAs(Fact later) {
    return features.equals(later.features)
        && phases.equals(later.phases)
        && optional == later.optional;
  }
}
