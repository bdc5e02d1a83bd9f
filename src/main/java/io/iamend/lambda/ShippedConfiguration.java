package io.iamend.lambda;

import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The configuration in the function's own jar, where no runtime role can change it. A bad one fails
 * each use and not the start-up, so that reverts still work.
 */
final class ShippedConfiguration implements Supplier<Configuration> {
  private static final String RESOURCE = "iamend.yaml";

  private final @Nullable String file;
  private @Nullable Configuration loaded;

  /** {@code file}, where it is given, is read instead of the jar's copy. */
  ShippedConfiguration(@Nullable String file) {
    this.file = file;
  }

  static ShippedConfiguration fromEnvironment() {
    return new ShippedConfiguration(System.getenv("IAMEND_CONFIG"));
  }

  @Override
  public synchronized Configuration get() {
    if (loaded == null) {
      loaded =
          file == null || file.isBlank()
              ? ConfigurationReader.parse(fromJar(), RESOURCE, BundledCatalog.load())
              : ConfigurationReader.read(Path.of(file), BundledCatalog.load());
    }
    return loaded;
  }

  private static String fromJar() {
    try (InputStream in = ShippedConfiguration.class.getResourceAsStream("/" + RESOURCE)) {
      if (in == null) {
        throw new InputException(
            "the jar has no " + RESOURCE + "; deploy target/iamend-lambda.jar");
      }
      return TextFiles.decode(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
