package io.iamend.explain;

import io.iamend.denial.export.Source;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** One line on a terminal that appears once a run has lasted a second, and is erased at the end. */
public final class ProgressBar implements AutoCloseable {
  private static final int FIRST_DRAW_MILLIS = 1_000;
  private static final int REDRAW_MILLIS = 200;
  private static final int WIDTH = 24;
  private static final String ERASE_LINE = "\r\u001b[K";

  private final PrintWriter terminal;
  private final LongSupplier records;
  private final Timer timer = new Timer("progress", true);
  private final AtomicLong bytesRead = new AtomicLong();
  private volatile long totalBytes = Source.UNKNOWN_SIZE;
  private boolean drawn;
  private boolean closed;

  /** Draws nothing until it is started. */
  public ProgressBar(PrintWriter terminal, LongSupplier records) {
    this.terminal = terminal;
    this.records = records;
  }

  public void start() {
    var task =
        new TimerTask() {
          @Override
          public void run() {
            draw();
          }
        };
    timer.schedule(task, FIRST_DRAW_MILLIS, REDRAW_MILLIS);
  }

  /** The same sources, which now move the bar as they are read. */
  public List<Source> watch(List<Source> sources) {
    boolean sized = sources.stream().allMatch(source -> source.size() != Source.UNKNOWN_SIZE);
    totalBytes = sized ? sources.stream().mapToLong(Source::size).sum() : Source.UNKNOWN_SIZE;
    return sources.stream().map(this::watch).toList();
  }

  private Source watch(Source source) {
    return new Source(
        source.name(),
        source.size(),
        () ->
            new FilterInputStream(source.opener().open()) {
              @Override
              public int read(byte[] into, int offset, int length) throws IOException {
                int count = super.read(into, offset, length);
                bytesRead.addAndGet(Math.max(count, 0));
                return count;
              }
            });
  }

  /** Prints a line of its own, above the bar. */
  public synchronized void println(String line) {
    terminal.println((drawn ? ERASE_LINE : "") + line);
    terminal.flush();
  }

  synchronized void draw() {
    // Someone who is still pasting into the terminal must not have the line wiped.
    if (closed || (records.getAsLong() == 0 && totalBytes == Source.UNKNOWN_SIZE)) {
      return;
    }
    String line = String.format(Locale.ROOT, "%,d records", records.getAsLong());
    if (totalBytes > 0) {
      double done = Math.min(1, (double) bytesRead.get() / totalBytes);
      int filled = (int) (done * WIDTH);
      line =
          String.format(
              Locale.ROOT,
              "[%s%s] %3d%%  %s",
              "#".repeat(filled),
              "-".repeat(WIDTH - filled),
              (int) (done * 100),
              line);
    }
    terminal.print(ERASE_LINE + line);
    terminal.flush();
    drawn = true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    if (drawn) {
      terminal.print(ERASE_LINE);
      terminal.flush();
    }
  }
}
