package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher against scripts that stand in for java and mvn. */
class LauncherTest {
  @TempDir Path root;
  private Path home;

  @BeforeEach
  void checkOut() throws IOException {
    home = root.resolve("a checkout");
    Files.createDirectories(home.resolve("src/main"));
    Files.createDirectories(root.resolve("bin"));
    Files.writeString(home.resolve("pom.xml"), "");
    Files.copy(Path.of("iamend"), home.resolve("iamend"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(root.resolve("bin/iamend"), Path.of("../a checkout/iamend"));
    tool("java", "printf '%s\\n' \"$@\"");
    tool("mvn", "echo built | tee -a builds; sleep 0.3; touch target/iamend.jar");
  }

  private void tool(String name, String script) throws IOException {
    assertThat(
            Files.writeString(root.resolve("bin").resolve(name), "#!/bin/sh\n" + script + "\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  private Process start(String javaOptions) throws IOException {
    return startWith(javaOptions, "explain", "two words");
  }

  private Process startWith(String javaOptions, String... arguments) throws IOException {
    var builder =
        new ProcessBuilder(root.resolve("bin/iamend").toString()).directory(root.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", root.toString());
    builder.environment().put("JAVA_OPTS", javaOptions);
    builder.environment().put("PATH", root.resolve("bin") + ":" + System.getenv("PATH"));
    return builder.start();
  }

  private static Cli finish(Process process) throws InterruptedException {
    String out = process.inputReader().lines().collect(Collectors.joining("\n"));
    String err = process.errorReader().lines().collect(Collectors.joining("\n"));
    return new Cli(process.waitFor(), out, err);
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(home.resolve("builds"));
  }

  @Test
  void twoAtOnceBuildOnceAndKeepTheBuildOffStandardOutput() throws Exception {
    for (Process process : List.of(start(""), start(""))) {
      Cli result = finish(process);

      assertThat(result.status()).isZero();
      assertThat(result.out()).endsWith("iamend.jar\nexplain\ntwo words").doesNotContain("built");
    }
    assertThat(builds()).hasSize(1);
  }

  @Test
  void onlyADeploymentOfCodeBuildsTheLambdaJar() throws Exception {
    tool("mvn", "echo \"$*\" >> builds; touch target/iamend.jar");
    finish(startWith("", "deploy", "--disable-writes"));
    finish(startWith("", "deploy", "WritablePrincipals="));
    finish(startWith("", "deploy", "--config", "iamend.yaml"));

    assertThat(builds())
        .extracting(build -> build.contains("lambda.jar.phase=none"))
        .containsExactly(true, false);
  }

  @Test
  void aChangedSourceBuildsAgain() throws Exception {
    finish(start(""));
    Files.setLastModifiedTime(
        Files.writeString(home.resolve("src/main/A.java"), ""),
        FileTime.fromMillis(System.currentTimeMillis() + 5_000));
    finish(start(""));

    assertThat(builds()).hasSize(2);
  }

  @Test
  void aFailedBuildIsStatus2AndItsHalfMadeJarIsNeverRun() throws Exception {
    tool("mvn", "echo broken; touch target/iamend.jar; exit 1");
    finish(start(""));

    Cli result = finish(start(""));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("broken", "the build failed");
  }

  @Test
  void anOldOrMissingJavaIsNamed() throws Exception {
    tool("java", "echo 'openjdk version \"11.0.2\"' >&2");
    assertThat(finish(start("")).err()).contains("older than Java 17");

    Files.delete(root.resolve("bin/java"));
    assertThat(finish(start("")).err()).contains("found no java in JAVA_HOME");
  }

  @Test
  void theUsersFlagsComeLastAndReplaceTheCollector() throws Exception {
    assertThat(finish(start("-Xmx64m -XX:+UseG1GC")).out())
        .contains("-Xmx64m\n-XX:+UseG1GC\n-jar")
        .doesNotContain("Serial");
  }
}
