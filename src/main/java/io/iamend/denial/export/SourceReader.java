package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.denial.log.LogReader;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import io.iamend.text.YamlDocuments;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * Reads sources of any supported format into a sink.
 *
 * <p>Each source is unpacked by {@link Decoding}, and {@link InputFormat} tells what it holds from
 * its first bytes. A reader for that format then streams it through one reused {@link InputBuffer},
 * so memory does not grow with the input. Damage costs the record that it is in, and is reported.
 */
public final class SourceReader {
  private static final long READ_AHEAD_BYTES = 1 << 20;

  // Each thread can hold a record of the largest size and its buffers, and all must fit the heap.
  private static final long HEAP_PER_THREAD = 32L << 20;

  private final InputBuffer buffer = new InputBuffer();
  private final Sink sink;
  private final Supplier<LogReader> logs;
  private final boolean alone;
  private final int archiveDepth;

  private SourceReader(Sink sink, Supplier<LogReader> logs, boolean alone, int archiveDepth) {
    this.archiveDepth = archiveDepth;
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
    var unread = new ConcurrentLinkedQueue<>(sources);
    Callable<Boolean> work =
        () -> {
          var reader = new SourceReader(sink, logs, sources.size() == 1, 0);
          try {
            for (Source source = unread.poll(); source != null; source = unread.poll()) {
              reader.read(source);
            }
          } finally {
            // If this thread failed, the others stop after the source that they are reading.
            unread.clear();
          }
          return true;
        };
    long affordable = Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD;
    int count = (int) Math.max(1, Math.min(Math.min(threads, sources.size()), affordable));
    ExecutorService readers = Executors.newFixedThreadPool(count);
    try {
      for (Future<Boolean> done : readers.invokeAll(Collections.nCopies(count, work))) {
        done.get();
      }
    } catch (ExecutionException e) {
      throw unwrapped(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    } finally {
      readers.shutdown();
    }
  }

  private static RuntimeException unwrapped(ExecutionException e) {
    if (e.getCause() instanceof OutOfMemoryError memory) {
      return new IllegalStateException("out of memory; allow more, as in JAVA_OPTS=-Xmx1g", memory);
    }
    return e.getCause() instanceof RuntimeException cause
        ? cause
        : new IllegalStateException(e.getMessage(), e);
  }

  private void read(Source source) {
    var results = new SourceResults(source.name(), sink, logs);
    boolean large = source.size() == Source.UNKNOWN_SIZE || source.size() > READ_AHEAD_BYTES;
    try (InputStream raw = source.opener().open();
        InputStream decoded = Decoding.toUtf8(raw);
        InputStream in = large ? new ReadAhead(decoded) : decoded) {
      buffer.open(in);
      readBuffer(source.name(), results);
      IOException failure = buffer.failure();
      if (failure != null) {
        results.problem(
            "after "
                + (buffer.offset() - buffer.position + buffer.limit)
                + " bytes: "
                + describe(failure));
      }
    } catch (IOException e) {
      results.problem(describe(e));
    } finally {
      results.finish();
    }
  }

  private void readBuffer(String name, SourceResults results) throws IOException {
    InputFormat format = InputFormat.of(buffer);
    switch (format) {
      case JSON -> readJson(results);
      case RECORDS_AMONG_TEXT -> new JsonExport(buffer, results).readAmongText();
      case CSV -> CsvExport.read(buffer, results);
      case CSV_WITHOUT_HEADER -> results.problem("the CSV has no header row to name its columns");
      case YAML -> readYaml(results);
      case TAR, ZIP -> readArchive(format, name, results);
      case LOG -> readLog(name, results);
      case BINARY ->
          results.problem(
              "neither UTF-8 text, gzip, tar nor zip; unpack it, or export it as JSON or CSV");
    }
  }

  private void readArchive(InputFormat format, String name, SourceResults results)
      throws IOException {
    if (archiveDepth == ExportLimits.ARCHIVE_LAYERS) {
      results.problem(
          "an archive inside " + ExportLimits.ARCHIVE_LAYERS + " others; unpack it first");
      return;
    }
    var inner = new SourceReader(sink, logs, false, archiveDepth + 1);
    Archives.forEachFile(format, buffer.rest(), name, inner::read);
  }

  /** YAML cannot be read a record at a time, so it is turned into JSON whole. */
  private void readYaml(SourceResults results) throws IOException {
    byte[] yaml = buffer.rest().readNBytes((ExportLimits.YAML_MIB << 20) + 1);
    if (yaml.length > ExportLimits.YAML_MIB << 20) {
      results.problem(
          "YAML of more than " + ExportLimits.YAML_MIB + " MiB; export it with --output json");
      return;
    }
    try {
      String json =
          YamlDocuments.trees(new String(yaml, UTF_8).replaceAll("(?m)^```\\w*$", "")).stream()
              .filter(document -> !document.isNull())
              .map(Json::compact)
              .collect(Collectors.joining("\n"));
      var converted = new InputBuffer();
      converted.open(new ByteArrayInputStream(json.getBytes(UTF_8)));
      new JsonExport(converted, results).read();
    } catch (InputException e) {
      results.problem(e.getMessage() + "; export it with --output json");
    }
  }

  /** Any text is a log, but a file that is named as JSON, is none and yields nothing is damaged. */
  private void readLog(String name, SourceResults results) throws IOException {
    var scanner = new RecordScanner(buffer.words);
    boolean broken =
        Stream.of(".json", ".jsonl", ".json.gz", ".jsonl.gz").anyMatch(name::endsWith)
            && Ascii.skipSpace(buffer.bytes, 0) < buffer.limit
            && scanner.scan(buffer.bytes, 0) == RecordScanner.Outcome.MALFORMED
            && (scanner.end() < buffer.limit || buffer.ended());
    if (!results.log(new InputStreamReader(buffer.rest(), UTF_8))
        && broken
        && buffer.failure() == null) {
      results.problem("byte " + scanner.end() + ": not valid JSON");
    }
  }

  private void readJson(SourceResults results) {
    boolean pasted = alone && buffer.ended();
    new JsonExport(buffer, results).read();
    // A record that someone cut or redacted by hand is no JSON, yet its message may be whole.
    if (pasted && results.hasOnlyProblems()) {
      results.embeddedLog(new String(buffer.bytes, 0, buffer.limit, UTF_8));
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
