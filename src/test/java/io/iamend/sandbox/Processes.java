package io.iamend.sandbox;

import io.iamend.testing.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs programs to their end, with none of the developer's own AWS settings. */
public final class Processes {
  // Long enough for the first run, which installs the tools.
  static final int PATIENCE_MINUTES = 10;

  private Processes() {}

  /** The built jar, as a user runs it. */
  public static Cli iamend(Map<String, String> environment, String input, String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var command =
        new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-jar", "target/iamend.jar"));
    command.addAll(List.of(args));
    return run(command, environment, input);
  }

  public static Cli run(List<String> command, Map<String, String> environment, String input) {
    try {
      Path in = Files.writeString(scratchFile("in"), input);
      Path out = scratchFile("out");
      Path err = scratchFile("err");
      ProcessBuilder builder = isolated(command);
      builder.environment().putAll(environment);
      builder.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
      return new Cli(await(builder.start()), Files.readString(out), Files.readString(err));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ProcessBuilder isolated(List<String> command) {
    var builder = new ProcessBuilder(command);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("AWS_") || name.equals("IAMEND_STACK"));
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_CONFIG_FILE", "/dev/null");
    environment.put("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  static int await(Process process) {
    try {
      if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
        process.destroy();
        throw new AssertionError("still running after " + PATIENCE_MINUTES + " minutes");
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted", e);
    }
  }

  private static Path scratchFile(String stream) throws IOException {
    Path file = Files.createTempFile("iamend-" + stream, null);
    file.toFile().deleteOnExit();
    return file;
  }
}
