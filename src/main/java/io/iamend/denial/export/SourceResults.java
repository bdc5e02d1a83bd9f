package io.iamend.denial.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.Denial;
import io.iamend.denial.log.LogReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one source yields. It counts records itself, so that threads do not contend for each. */
final class SourceResults {
  private static final int RECORDS_PER_UPDATE = 4_096;

  private final String source;
  private final Sink sink;
  private final Supplier<LogReader> logs;
  private long records;
  private long problems;

  SourceResults(String source, Sink sink, Supplier<LogReader> logs) {
    this.logs = logs;
    this.source = source;
    this.sink = sink;
  }

  void countRecord() {
    if (++records % RECORDS_PER_UPDATE == 0) {
      sink.records(RECORDS_PER_UPDATE);
    }
  }

  void record(JsonNode record) {
    CloudTrailRecords.read(record).ifPresent(sink::denial);
    countRecord();
  }

  /** Reads log text, and tells whether it held a denial. */
  boolean log(Reader text) throws IOException {
    var found = new AtomicBoolean();
    Consumer<Denial> denials = denial -> found.set(true);
    sink.records(logs.get().read(text, denials.andThen(sink::denial), this::problem));
    return found.get();
  }

  /** Log text inside an export. The caller counts it, and knows its position better. */
  void embeddedLog(String text) {
    try {
      logs.get().read(new StringReader(text), sink::denial, this::problem);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void problem(String positionAndCause) {
    problems++;
    sink.unreadable(source + ": " + positionAndCause);
  }

  /** Numbers records from 1, unreadable ones included. */
  long nextRecordNumber() {
    return records + problems + 1;
  }

  boolean hasOnlyProblems() {
    return records == 0 && problems > 0;
  }

  void finish() {
    sink.records(records % RECORDS_PER_UPDATE);
  }
}
