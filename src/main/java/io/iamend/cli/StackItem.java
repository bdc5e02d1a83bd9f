package io.iamend.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.State;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.TrackedIncident;
import java.util.List;
import java.util.stream.Stream;

/** What an id on the command line names: a finding or an incident, as it stands now. */
sealed interface StackItem {
  String id();

  State state();

  boolean busy();

  List<String> approvedBy();

  /** Whether it still has a grant that {@code revert} would remove. */
  boolean isGranted();

  /** Its state and the reason, on one line. */
  String status();

  /** All that a person needs to decide on it. */
  String details();

  ObjectNode toJson();

  /** The subjects of the history that concerns it. */
  List<String> subjects();

  /** One finding. */
  record OfFinding(TrackedFinding finding) implements StackItem {
    @Override
    public String id() {
      return finding.id();
    }

    @Override
    public State state() {
      return finding.state();
    }

    @Override
    public boolean busy() {
      return finding.busy();
    }

    @Override
    public List<String> approvedBy() {
      return finding.approvedBy();
    }

    @Override
    public boolean isGranted() {
      return finding.canRevert();
    }

    @Override
    public String status() {
      return FindingText.status(finding.status(), busy());
    }

    @Override
    public String details() {
      return FindingText.details(finding);
    }

    @Override
    public ObjectNode toJson() {
      return finding.toJson();
    }

    @Override
    public List<String> subjects() {
      return List.of(id());
    }
  }

  /** One incident, with its findings and grants. */
  record OfIncident(TrackedIncident incident) implements StackItem {
    @Override
    public String id() {
      return incident.id();
    }

    @Override
    public State state() {
      return incident.state();
    }

    @Override
    public boolean busy() {
      return incident.busy();
    }

    @Override
    public List<String> approvedBy() {
      return incident.approvedBy();
    }

    @Override
    public boolean isGranted() {
      return incident.canRevert();
    }

    @Override
    public String status() {
      return FindingText.status(incident.status(), busy());
    }

    @Override
    public String details() {
      return IncidentListing.details(incident, incident.whole());
    }

    @Override
    public ObjectNode toJson() {
      return incident.toJson();
    }

    @Override
    public List<String> subjects() {
      return Stream.concat(incident.grants().stream(), incident.members().stream())
          .map(TrackedFinding::id)
          .toList();
    }
  }
}
