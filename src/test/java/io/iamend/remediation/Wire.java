package io.iamend.remediation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What lies between a worker and the outside. Tests count calls here, and break them. */
final class Wire {
  /** The death of a process: no catch block runs. */
  static final class Crash extends Error {
    private static final long serialVersionUID = 1L;
  }

  final List<String> calls = new ArrayList<>();

  /** Runs at "before store.commit", "after iam.put" and so on. */
  Consumer<String> hook = point -> {};

  <T> T call(String name, Supplier<T> effect) {
    hook.accept("before " + name);
    calls.add(name);
    T result = effect.get();
    hook.accept("after " + name);
    return result;
  }

  void run(String name, Runnable effect) {
    call(
        name,
        () -> {
          effect.run();
          return null;
        });
  }

  /** Lets something else happen the next time that a worker reaches the point. */
  void once(String point, Runnable interference) {
    hook =
        reached -> {
          if (reached.equals(point)) {
            hook = later -> {};
            interference.run();
          }
        };
  }

  void crashAt(String point) {
    once(
        point,
        () -> {
          throw new Crash();
        });
  }

  long count(String name) {
    return calls.stream().filter(name::equals).count();
  }
}
