package io.iamend.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Reference data that lies beside the checkout and is no part of the project. */
public final class Shared {
  private Shared() {}

  /** The file or folder; the calling test is skipped, with a message, where it is absent. */
  public static Path path(String relative) {
    Path path = Path.of("..", "shared").resolve(relative);
    if (!Files.exists(path)) {
      System.err.println("Skipping a test: the reference data at " + path + " is absent");
    }
    assumeTrue(Files.exists(path), "the reference data at " + path + " is absent");
    return path;
  }
}
