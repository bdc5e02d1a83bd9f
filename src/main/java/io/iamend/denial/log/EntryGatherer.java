package io.iamend.denial.log;

import io.iamend.denial.log.LogLine.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers lines into log entries, and passes on those that might report a denial. */
final class EntryGatherer {
  /** An entry that outgrows this goes on as a new one. */
  static final int LONGEST = 1 << 18;

  /** Enough of a long entry's end to hold the first part of a wrapped error. */
  private static final int CARRIED = 1 << 12;

  private final Consumer<List<LogLine>> reader;
  private List<LogLine> lines = new ArrayList<>();
  private int length;
  private boolean hasCode;
  private boolean hasCaller;

  EntryGatherer(Consumer<List<LogLine>> reader) {
    this.reader = reader;
  }

  void add(LogLine line) {
    boolean continued = !lines.isEmpty() && lines.get(lines.size() - 1).partial();
    // Where lines have no header, only a second error shows that a second entry has begun.
    boolean headless =
        line.role() == Role.OTHER && (lines.isEmpty() || lines.get(0).role() != Role.HEADER);
    boolean bringsCode = headless && DenialMarkers.hasCode(line.text());
    boolean bringsCaller = headless && line.text().contains("User: arn:");
    boolean another =
        ((hasCode && bringsCode) || (hasCaller && bringsCaller)) && !line.isIndented();
    if (!continued && (line.role() != Role.OTHER || another)) {
      flush();
    } else if (length > LONGEST) {
      overflow();
    }
    hasCode |= bringsCode;
    hasCaller |= bringsCaller;
    keep(line);
  }

  void flush() {
    List<LogLine> entry = lines;
    lines = new ArrayList<>();
    length = 0;
    hasCode = false;
    hasCaller = false;
    if (DenialMarkers.mightBeIn(entry)) {
      reader.accept(entry);
    }
  }

  private void keep(LogLine line) {
    lines.add(line);
    length += line.width() + 1;
  }

  /** Cuts where no error seems to be near, so that none is halved or read twice. */
  private void overflow() {
    int cut = lines.size();
    int carried = 0;
    while (cut > 0 && carried + lines.get(cut - 1).width() < CARRIED) {
      carried += lines.get(--cut).width();
    }
    boolean quiet =
        !DenialMarkers.mightBeIn(
            lines.subList(Math.max(0, cut - 8), Math.min(cut + 1, lines.size())));
    List<LogLine> tail = quiet ? List.copyOf(lines.subList(cut, lines.size())) : List.of();
    lines.subList(lines.size() - tail.size(), lines.size()).clear();
    flush();
    tail.forEach(this::keep);
  }
}
