package io.iamend.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.localstack.LocalStackContainer;

/** Chooses the emulator: LocalStack where Docker runs, unless {@code iamend.emulator} says. */
final class LocalStack {
  // Later images need an account and a token.
  private static final String IMAGE = "localstack/localstack:4.14.0";

  private LocalStack() {}

  /** Empty where the sandbox is to run moto, which it starts itself. */
  static Optional<LocalStackContainer> startIfChosen() {
    String choice = System.getProperty("iamend.emulator", "auto");
    boolean chosen =
        switch (choice) {
          case "localstack" -> true;
          case "moto" -> false;
          case "auto" -> dockerIsSetUp() && DockerClientFactory.instance().isDockerAvailable();
          default ->
              throw new IllegalArgumentException(
                  "iamend.emulator is \"" + choice + "\"; expected auto, localstack or moto");
        };
    if (!chosen) {
      return Optional.empty();
    }
    var container = new LocalStackContainer(IMAGE);
    container.start();
    return Optional.of(container);
  }

  /** Spares a machine without Docker the seconds that Testcontainers spends looking for it. */
  private static boolean dockerIsSetUp() {
    String home = System.getProperty("user.home");
    return System.getenv("DOCKER_HOST") != null
        || Stream.of(
                "/var/run/docker.sock",
                System.getenv("XDG_RUNTIME_DIR") + "/docker.sock",
                home + "/.docker/desktop/docker.sock",
                home + "/.docker/run/docker.sock",
                home + "/.testcontainers.properties")
            .anyMatch(file -> Files.exists(Path.of(file)));
  }
}
