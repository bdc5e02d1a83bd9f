package io.iamend.remediation;

import java.util.ArrayList;
import java.util.List;

/** A channel that keeps what it is sent. */
final class Inbox implements Channel {
  final List<Transition> changes = new ArrayList<>();
  final List<Digest> digests = new ArrayList<>();
  final List<String> referencesSeen = new ArrayList<>();
  long shownCount;
  boolean down;

  private final String name;
  private final Wire wire;

  Inbox(String name, Wire wire) {
    this.name = name;
    this.wire = wire;
  }

  List<Transition.Kind> kinds() {
    return changes.stream().map(Transition::kind).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String findingChanged(TrackedFinding finding, Transition change, String reference) {
    stackChanged(change);
    referencesSeen.add(reference);
    shownCount = finding.finding().count();
    return "message-" + finding.id();
  }

  @Override
  public void refresh(TrackedFinding finding, String reference) {
    shownCount = finding.finding().count();
  }

  @Override
  public void stackChanged(Transition change) {
    if (down) {
      throw new IllegalStateException(name + " is down");
    }
    wire.run("channel." + name, () -> changes.add(change));
  }

  @Override
  public void digest(Digest digest) {
    digests.add(digest);
  }
}
