package io.iamend.denial.log;

import io.iamend.denial.Denial;
import java.io.IOException;
import java.io.Reader;
import java.util.Collection;
import java.util.function.Consumer;

/** Streams any text into the AWS denials that it reports, in linear time and bounded memory. */
public final class LogReader {
  private final EntryReader entryReader;

  /**
   * A reader that threads can share.
   *
   * @param knownActions IAM actions that wording may be matched to; patterns are ignored
   */
  public LogReader(Collection<String> knownActions) {
    entryReader = new EntryReader(new KnownActions(knownActions));
  }

  /**
   * Reads to the end of the text, or to the first sign that it is binary.
   *
   * @param problems told the line and the cause of whatever could not be read
   * @return the number of lines that held any text
   */
  public long read(Reader text, Consumer<Denial> denials, Consumer<String> problems)
      throws IOException {
    var entries = new EntryGatherer(entry -> entryReader.read(entry).forEach(denials));
    var lines = new Lines(text, problems);
    long count = 0;
    try {
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (!line.isBlank()) {
          count++;
          entries.add(LogLine.of(line));
        }
      }
    } finally {
      // What came before a broken stream is still reported.
      entries.flush();
    }
    return count;
  }
}
