package io.iamend.explain;

import io.iamend.denial.Denial;
import io.iamend.denial.export.Sink;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Passes denials to a sink on a thread of its own, so that reading goes on while they are decided.
 */
public final class Handoff implements Sink, AutoCloseable {
  private static final int MOST_WAITING = 512;

  private final Sink sink;
  private final BlockingQueue<Optional<Denial>> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
  private final Thread thread = new Thread(this::drain, "decide");
  private volatile @Nullable Throwable failure;

  public Handoff(Sink sink) {
    this.sink = sink;
    thread.setDaemon(true);
    thread.start();
  }

  private void drain() {
    try {
      for (Optional<Denial> next = waiting.take(); next.isPresent(); next = waiting.take()) {
        pass(next.get());
      }
    } catch (InterruptedException e) {
      failure = e;
    }
  }

  /** After a failure the queue is still emptied, or a reader would wait on it for ever. */
  private void pass(Denial denial) {
    try {
      if (failure == null) {
        sink.denial(denial);
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  @Override
  public void denial(Denial denial) {
    rethrow();
    try {
      waiting.put(Optional.of(denial));
    } catch (InterruptedException e) {
      throw interrupted(e);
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
    try {
      waiting.put(Optional.empty());
      thread.join();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    rethrow();
  }

  private void rethrow() {
    Throwable cause = failure;
    if (cause instanceof Tally.LimitReached limit) {
      throw new Tally.LimitReached(String.valueOf(limit.getMessage()));
    }
    if (cause != null) {
      // Never the cause itself: a reader would take an InputException for a fault in its record.
      throw new IllegalStateException(
          cause instanceof RuntimeException ? cause.getMessage() : cause.toString(), cause);
    }
  }

  private static IllegalStateException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new IllegalStateException("interrupted", e);
  }
}
