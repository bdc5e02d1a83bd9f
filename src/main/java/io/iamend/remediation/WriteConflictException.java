package io.iamend.remediation;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Another worker changed an item first, so this one must read it again and decide again. */
final class WriteConflictException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int ATTEMPTS = 12;
  private static final long BACKOFF_NANOS = Duration.ofMillis(15).toNanos();

  private WriteConflictException() {
    super("other workers kept changing the same item");
  }

  static void commit(Store store, List<Store.Write> writes) {
    if (!store.commit(writes)) {
      throw new WriteConflictException();
    }
  }

  static <T> T retrying(Supplier<T> readAndCommit) {
    for (int attempt = 1; ; attempt++) {
      try {
        return readAndCommit.get();
      } catch (WriteConflictException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        // Workers restored from one snapshot would share any other seed, and collide again.
        LockSupport.parkNanos(new SecureRandom().nextLong(attempt * BACKOFF_NANOS));
      }
    }
  }
}
