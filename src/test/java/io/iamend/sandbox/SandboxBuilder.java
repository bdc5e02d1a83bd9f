package io.iamend.sandbox;

import io.iamend.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.testcontainers.localstack.LocalStackContainer;

/** The options of scripts/sandbox. Schedules run on demand only, so that tests are repeatable. */
public final class SandboxBuilder {
  private final List<String> options = new ArrayList<>();
  private String configuration = "version: 1\n";
  private boolean motoOnly;

  SandboxBuilder() {}

  public SandboxBuilder configuration(String yaml) {
    configuration = yaml;
    return this;
  }

  public SandboxBuilder parameter(String name, String value) {
    return option("--parameter", name + "=" + value);
  }

  /** Stores the value in Secrets Manager before deploying, and passes its ARN as the parameter. */
  public SandboxBuilder secret(String parameter, String value) {
    return option("--secret", parameter + "=" + value);
  }

  public SandboxBuilder slackUrl(String url) {
    return option("--slack-url", url);
  }

  public SandboxBuilder gitHubToken(String token) {
    return option("--github-token", token);
  }

  /** For what only moto does, such as enforcing IAM. */
  public SandboxBuilder onMoto() {
    motoOnly = true;
    return this;
  }

  public SandboxBuilder option(String name, String value) {
    options.add(name + "=" + value);
    return this;
  }

  public Sandbox start() {
    Optional<LocalStackContainer> container =
        motoOnly ? Optional.empty() : LocalStack.startIfChosen();
    try {
      Path all = Files.createDirectories(Path.of("target", "sandboxes"));
      Path directory = Files.createTempDirectory(all, "run-");
      Path log = directory.resolve("sandbox.log");
      Process process =
          Processes.isolated(command(directory, container)).redirectError(log.toFile()).start();
      String line = process.inputReader().readLine();
      if (line == null) {
        container.ifPresent(LocalStackContainer::stop);
        throw new AssertionError("the sandbox did not start:\n" + Files.readString(log));
      }
      String emulator = container.isPresent() ? "LocalStack" : "moto";
      System.err.println("Sandbox on " + emulator + ", with its logs in " + directory);
      Map<String, String> environment = new HashMap<>();
      Json.parse(line)
          .properties()
          .forEach(e -> environment.put(e.getKey(), e.getValue().asText()));
      Runnable stop =
          () -> {
            process.destroy();
            Processes.await(process);
            container.ifPresent(LocalStackContainer::stop);
          };
      return new Sandbox(directory, environment, stop);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> command(Path directory, Optional<LocalStackContainer> container)
      throws IOException {
    var command = new ArrayList<>(List.of("scripts/sandbox", "--no-build", "--schedule-speed=0"));
    command.add("--config=" + Files.writeString(directory.resolve(Sandbox.CONFIG), configuration));
    command.add("--record=" + directory.resolve(Sandbox.CALLS));
    command.add("--logs=" + directory);
    container.ifPresent(running -> command.add("--emulator-url=" + running.getEndpoint()));
    command.addAll(options);
    command.addAll(List.of("--", "scripts/tools/python", "iamend_sandbox.hold"));
    return command;
  }
}
