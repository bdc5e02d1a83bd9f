package io.iamend.explain;

import io.iamend.denial.Denial;
import io.iamend.denial.export.Sink;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A sink that passes denials on from another thread, so that reading goes on while they are
 * decided. A reader that gets too far ahead waits, which keeps memory bounded.
 */
public final class Handoff implements Sink, AutoCloseable {
  private static final int MOST_WAITING = 512;

  private final Sink sink;
  private final ExecutorService deciding = Executors.newSingleThreadExecutor();
  private final Semaphore room = new Semaphore(MOST_WAITING);
  private volatile @Nullable Throwable failure;

  public Handoff(Sink sink) {
    this.sink = sink;
  }

  @Override
  public void denial(Denial denial) {
    rethrow();
    room.acquireUninterruptibly();
    deciding.execute(() -> pass(denial));
  }

  private void pass(Denial denial) {
    try {
      if (failure == null) {
        sink.denial(denial);
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    } finally {
      room.release();
    }
  }

  @Override
  public void records(long count) {
    sink.records(count);
  }

  @Override
  public void unreadable(String problem) {
    sink.unreadable(problem);
  }

  /** Waits until every denial has been passed on, and throws whatever the sink threw. */
  @Override
  public void close() {
    room.acquireUninterruptibly(MOST_WAITING);
    room.release(MOST_WAITING);
    deciding.shutdown();
    rethrow();
  }

  private void rethrow() {
    Throwable cause = failure;
    if (cause instanceof Tally.LimitReached limit) {
      throw new Tally.LimitReached(String.valueOf(limit.getMessage()));
    }
    if (cause != null) {
      // It is wrapped, because a reader would take an InputException for a fault in its own record.
      throw new IllegalStateException(
          cause instanceof RuntimeException ? cause.getMessage() : cause.toString(), cause);
    }
  }
}
