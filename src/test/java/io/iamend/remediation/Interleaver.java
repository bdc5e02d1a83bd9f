package io.iamend.remediation;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;

/** Runs workers on threads, one at a time, and lets a seed choose who goes next at each pause. */
final class Interleaver {
  private final Random random;
  private final Semaphore scheduler = new Semaphore(0);
  private final ThreadLocal<Semaphore> turn = new ThreadLocal<>();

  Interleaver(Random random) {
    this.random = random;
  }

  void run(List<Runnable> workers) {
    List<Semaphore> running = new ArrayList<>();
    List<Throwable> failures = new ArrayList<>();
    for (Runnable worker : workers) {
      var own = new Semaphore(0);
      running.add(own);
      Runnable body =
          () -> {
            turn.set(own);
            own.acquireUninterruptibly();
            try {
              worker.run();
            } catch (RuntimeException | Error e) {
              failures.add(e);
            } finally {
              running.remove(own);
              scheduler.release();
            }
          };
      new Thread(body).start();
    }
    while (!running.isEmpty()) {
      running.get(random.nextInt(running.size())).release();
      scheduler.acquireUninterruptibly();
    }
    if (!failures.isEmpty()) {
      throw new AssertionError("a worker failed", failures.get(0));
    }
  }

  /** Called by a worker, to give the others a chance. */
  void pause() {
    scheduler.release();
    turn.get().acquireUninterruptibly();
  }
}
