package io.iamend.lambda;

import io.iamend.aws.SelfReport;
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
    this.file = file == null || file.isBlank() ? null : file;
  }

  static ShippedConfiguration fromEnvironment() {
    return new ShippedConfiguration(System.getenv("IAMEND_CONFIG"));
  }

  @Override
  public synchronized Configuration get() {
    if (loaded == null) {
      loaded =
          ConfigurationReader.parse(text(), file == null ? RESOURCE : file, BundledCatalog.load());
    }
    return loaded;
  }

  /** The code's version, and the file as it was deployed, valid or not. */
  SelfReport.Shipped shipped() {
    return new SelfReport.Shipped(SelfReport.thisVersion(), text());
  }

  private String text() {
    return file == null ? fromJar() : TextFiles.read(Path.of(file));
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
