package io.iamend.testing;

import io.iamend.denial.Denial;
import io.iamend.denial.export.Sink;
import io.iamend.denial.export.Source;
import io.iamend.denial.export.SourceReader;
import io.iamend.denial.log.LogReader;
import java.util.ArrayList;
import java.util.List;

/** A sink that keeps everything. */
public final class Collected implements Sink {
  private static final LogReader LOGS = new LogReader(List.of());

  public final List<Denial> denials = new ArrayList<>();
  public final List<String> problems = new ArrayList<>();
  public long records;

  public static Collected from(List<Source> sources) {
    var collected = new Collected();
    SourceReader.read(sources, collected, () -> LOGS, 4);
    return collected;
  }

  public List<String> eventIds() {
    return denials.stream().map(denial -> denial.occurrence().eventId()).toList();
  }

  @Override
  public synchronized void denial(Denial denial) {
    denials.add(denial);
  }

  @Override
  public synchronized void records(long count) {
    records += count;
  }

  @Override
  public synchronized void unreadable(String problem) {
    problems.add(problem);
  }
}
