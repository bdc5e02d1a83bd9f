package io.iamend.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The Lambda jar holds all that the handlers reach, and none of the CLI. */
class LambdaJarIT {
  private static final String JAR = "target/iamend-lambda.jar";

  @Test
  void everyHandlerOfTheTemplateIsThere() throws IOException {
    List<String> handlers =
        Pattern.compile("Handler: (io\\.iamend\\S+)::")
            .matcher(Files.readString(Path.of("template.yaml")))
            .results()
            .map(handler -> handler.group(1).replace('.', '/') + ".class")
            .toList();

    assertThat(handlers).isNotEmpty();
    assertThat(entries()).containsAll(handlers);
  }

  @Test
  void noClassOfIamendsNeedsOneThatTheJarLacks() {
    var report = new StringWriter();
    var out = new PrintWriter(report);
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(out, out, "-verbose:class", "-filter:none", "-include", "io\\.iamend\\..*", JAR);

    assertThat(report.toString()).contains("io.iamend.lambda.WriterHandler ");
    assertThat(report.toString().lines().filter(line -> line.endsWith("not found"))).isEmpty();
  }

  @Test
  void theCommandLinesCodeIsLeftOut() throws IOException {
    assertThat(entries())
        .filteredOn(name -> name.endsWith(".class"))
        .noneMatch(
            name ->
                name.matches("picocli/.*|io/iamend/(cli|deploy|doctor|trail|catalog/importer)/.*"));
  }

  private static List<String> entries() throws IOException {
    try (var jar = new ZipFile(JAR)) {
      return jar.stream().map(ZipEntry::getName).toList();
    }
  }
}
