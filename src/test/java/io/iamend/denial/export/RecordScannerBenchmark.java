package io.iamend.denial.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/**
 * Times the record scanner against Jackson's streaming parser, which only skips each record. The
 * argument is a gzipped file of JSON Lines, of which the first 32 MiB are held in memory.
 */
public final class RecordScannerBenchmark {
  private static final int BYTES = 32 << 20;
  private static final int ROUNDS = 9;

  private RecordScannerBenchmark() {}

  public static void main(String[] args) throws IOException {
    byte[] bytes = new byte[BYTES + Long.BYTES * 2];
    int length;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of(args[0])))) {
      length = in.readNBytes(bytes, 0, BYTES);
    }
    while (bytes[length - 1] != '\n') {
      length--;
    }
    bytes[length] = 0;
    double[] ratios = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      int scanned = scan(bytes, length);
      long between = System.nanoTime();
      if (skipWithJackson(bytes, length) != scanned) {
        throw new IllegalStateException("the two disagree on the number of records");
      }
      ratios[round] = (double) (System.nanoTime() - between) / (between - start);
    }
    Arrays.sort(ratios);
    System.out.printf(
        Locale.ROOT,
        "Jackson takes %.2f (%.2f to %.2f) times as long as the scanner%n",
        ratios[ROUNDS / 2],
        ratios[0],
        ratios[ROUNDS - 1]);
  }

  private static int scan(byte[] bytes, int length) {
    var words = new WordAtATimeSearch();
    words.load(bytes, length);
    var scanner = new RecordScanner(words);
    int records = 0;
    for (int at = 0; at < length; at = Ascii.skipSpace(bytes, scanner.end())) {
      if (scanner.scan(bytes, at) == RecordScanner.Outcome.MALFORMED) {
        throw new IllegalStateException("not JSON at byte " + scanner.end());
      }
      records++;
    }
    return records;
  }

  private static int skipWithJackson(byte[] bytes, int length) throws IOException {
    int records = 0;
    try (JsonParser parser = new JsonFactory().createParser(bytes, 0, length)) {
      for (; parser.nextToken() != null; records++) {
        parser.skipChildren();
      }
    }
    return records;
  }
}
