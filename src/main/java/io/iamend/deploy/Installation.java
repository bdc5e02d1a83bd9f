package io.iamend.deploy;

import io.iamend.text.Internal;
import java.net.URISyntaxException;
import java.nio.file.Path;

/**
 * Where iamend's own files are. The jars lie one folder below the top: in {@code lib} of an
 * unpacked archive, and in {@code target} of a checkout.
 */
@Internal
public record Installation(Path jars) {
  /** The installation that this code runs from. */
  public static Installation running() {
    try {
      var code = Installation.class.getProtectionDomain().getCodeSource().getLocation();
      return new Installation(Path.of(code.toURI()).resolve("..").normalize());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("cannot tell where iamend is installed", e);
    }
  }

  /** A file that ships with iamend, such as {@code config/spoke.yaml}. */
  public Path file(String name) {
    return jars.resolveSibling(name);
  }

  Path lambdaJar() {
    return jars.resolve("iamend-lambda.jar");
  }
}
