package io.iamend.triage;

import io.iamend.config.Configuration;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Groups one principal's findings into incidents. Like {@link Triage} it is a pure function, so the
 * CLI and the stack show the same incident, and the writer can compute its patch again.
 *
 * <p>Say that a control plane holds kops 1.26's policy, its release is declared as 1.34.3, and five
 * actions have been denied. All five findings have the diagnosis {@code outdated-policy}, so they
 * make one incident. Its patch is the {@link WholeGap} between the two releases, which a sixth
 * denial does not change. Its denied-only patch merges the five findings' own patches.
 */
@Internal
public final class Incidents {
  private Incidents() {}

  /** The incidents, in the order of their first findings; {@code evidence} is the principal's. */
  public static List<Incident> of(List<Finding> findings, Evidence evidence, Configuration config) {
    Map<String, List<Finding>> groups = new LinkedHashMap<>();
    for (Finding finding : findings) {
      groups
          .computeIfAbsent(Incident.idOf(finding.decision()), id -> new ArrayList<>())
          .add(finding);
    }
    return groups.values().stream()
        .map(group -> new IncidentDraft(group, evidence, config).build())
        .toList();
  }
}
