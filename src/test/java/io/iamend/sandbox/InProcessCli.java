package io.iamend.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.testing.Cli;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a command for a deployed stack in this JVM, which saves the seconds of starting another. */
public final class InProcessCli {
  private static final Map<String, String> VARIABLES_BY_PROPERTY =
      Map.of(
          "aws.endpointUrl", "AWS_ENDPOINT_URL",
          "aws.region", "AWS_REGION",
          "aws.accessKeyId", "AWS_ACCESS_KEY_ID",
          "aws.secretAccessKey", "AWS_SECRET_ACCESS_KEY");

  private InProcessCli() {}

  /** As the sandbox's user, with no input. */
  public static Cli run(Sandbox sandbox, String... args) {
    return run(sandbox.environment(), "", args);
  }

  public static Cli run(Map<String, String> environment, String input, String... args) {
    List<String> command = new ArrayList<>(List.of(args));
    command.add("--stack=" + environment.get("IAMEND_STACK"));
    InputStream original = System.in;
    VARIABLES_BY_PROPERTY.forEach(
        (key, variable) -> System.setProperty(key, environment.get(variable)));
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    try {
      return Cli.run(command.toArray(String[]::new));
    } finally {
      System.setIn(original);
      VARIABLES_BY_PROPERTY.keySet().forEach(System::clearProperty);
    }
  }
}
