package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.denial.log.LogReader;
import io.iamend.text.TextFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Reads sources of any supported format into a sink. */
public final class SourceReader {
  private static final long READ_AHEAD_BYTES = 1 << 20;

  // Each thread can hold a record of the largest size and its buffers, and all must fit the heap.
  private static final long HEAP_PER_THREAD = 32L << 20;

  private final Window window = new Window();
  private final Sink sink;
  private final Supplier<LogReader> logs;
  private final boolean alone;

  private SourceReader(Sink sink, Supplier<LogReader> logs, boolean alone) {
    this.logs = logs;
    this.sink = sink;
    this.alone = alone;
  }

  /**
   * Reads them all, several at a time. Whatever cannot be read goes to the sink as a problem.
   *
   * @param logs asked each time that there is log text, and never where there is none
   * @param threads how many to read at once
   */
  public static void read(List<Source> sources, Sink sink, Supplier<LogReader> logs, int threads) {
    var next = new AtomicInteger();
    var failure = new AtomicReference<Throwable>();
    Runnable work =
        () -> {
          try {
            var reader = new SourceReader(sink, logs, sources.size() == 1);
            for (int i = next.getAndIncrement();
                i < sources.size() && failure.get() == null;
                i = next.getAndIncrement()) {
              reader.read(sources.get(i));
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    long affordable = Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD);
    int count = (int) Math.min(Math.min(threads, sources.size()), affordable);
    List<Thread> others =
        IntStream.range(1, count).mapToObj(i -> new Thread(work, "reader-" + i)).toList();
    others.forEach(Thread::start);
    work.run();
    others.forEach(SourceReader::join);
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    }
    if (failure.get() instanceof OutOfMemoryError e) {
      throw new IllegalStateException("out of memory; allow more, as in JAVA_OPTS=-Xmx1g", e);
    }
    if (failure.get() instanceof Error e) {
      throw e;
    }
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  private void read(Source source) {
    var harvest = new Harvest(source.name(), sink, logs);
    boolean large = source.size() == Source.UNKNOWN_SIZE || source.size() > READ_AHEAD_BYTES;
    try (InputStream raw = source.opener().open();
        InputStream decoded = Decoding.toUtf8(raw);
        InputStream in = large ? new ReadAhead(decoded) : decoded) {
      window.open(in);
      readWindow(source.name(), harvest);
      IOException failure = window.failure();
      if (failure != null) {
        harvest.problem(
            "after "
                + (window.offset() - window.position + window.limit)
                + " bytes: "
                + describe(failure));
      }
    } catch (IOException e) {
      harvest.problem(describe(e));
    } finally {
      harvest.finish();
    }
  }

  private void readWindow(String name, Harvest harvest) throws IOException {
    switch (Format.of(window)) {
      case JSON -> readJson(harvest);
      case RECORDS_AMONG_TEXT -> new JsonExport(window, harvest).readAmongText();
      case CSV -> CsvExport.read(window, harvest);
      case LOG -> readLog(name, harvest);
      case BINARY ->
          harvest.problem("neither text nor gzip; unpack it, or export it as JSON or CSV");
    }
  }

  /** Any text is a log, but a file that is named as JSON, is none and yields nothing is damaged. */
  private void readLog(String name, Harvest harvest) throws IOException {
    var skimmer = new Skimmer(window.words);
    boolean broken =
        Stream.of(".json", ".jsonl", ".json.gz", ".jsonl.gz").anyMatch(name::endsWith)
            && Ascii.skipSpace(window.bytes, 0) < window.limit
            && skimmer.skim(window.bytes, 0) == Skimmer.Outcome.MALFORMED
            && (skimmer.end() < window.limit || window.ended());
    if (!harvest.log(new InputStreamReader(window.rest(), UTF_8))
        && broken
        && window.failure() == null) {
      harvest.problem("byte " + skimmer.end() + ": not valid JSON");
    }
  }

  private void readJson(Harvest harvest) {
    boolean pasted = alone && window.ended();
    new JsonExport(window, harvest).read();
    // A record that someone cut or redacted by hand is no JSON, yet its message may be whole.
    if (pasted && harvest.hasOnlyProblems()) {
      harvest.embeddedLog(new String(window.bytes, 0, window.limit, UTF_8));
    }
  }

  private static String describe(IOException e) {
    if (e instanceof EOFException) {
      return "the gzip data ends early";
    }
    return e instanceof ZipException
        ? "the gzip data is damaged (" + e.getMessage() + ")"
        : TextFiles.describe(e);
  }
}
