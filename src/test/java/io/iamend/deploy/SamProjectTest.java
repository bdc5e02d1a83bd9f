package io.iamend.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.deploy.SamProject.Confirmation;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SamProjectTest {
  private static final String JAR = "target/iamend-lambda.jar";
  private static final String BUTTONS =
      "SlackSigningSecretArn=arn:aws:secretsmanager:us-east-1:111122223333:secret:signing-AbCdEf";

  @TempDir private Path home;
  private Installation installation;
  private final List<SamProject> made = new ArrayList<>();

  @BeforeEach
  void install() throws IOException {
    installation = new Installation(Files.createDirectory(home.resolve("lib")));
    Files.copy(Path.of("template.yaml"), home.resolve("template.yaml"));
    try (FileSystem jar =
        FileSystems.newFileSystem(installation.lambdaJar(), Map.of("create", "true"))) {
      Files.writeString(jar.getPath("iamend.yaml"), "the example");
      Files.writeString(jar.getPath("Handler.class"), "code");
    }
  }

  @AfterEach
  void cleanUp() {
    made.forEach(SamProject::delete);
    assertThat(made).noneMatch(project -> Files.exists(project.folder()));
  }

  @Test
  void theUsersFileReplacesTheExampleInTheJarThatTheTemplateNames() throws IOException {
    Path folder = project(ParameterPlan.NEW_STACK).folder();

    assertThat(folder.resolve("template.yaml")).content().contains("CodeUri: " + JAR);
    try (FileSystem jar = FileSystems.newFileSystem(folder.resolve(JAR))) {
      assertThat(Files.readString(jar.getPath("iamend.yaml"))).isEqualTo("version: 1 # é");
      assertThat(Files.readString(jar.getPath("Handler.class"))).isEqualTo("code");
      assertThat(Files.getLastModifiedTime(jar.getPath("iamend.yaml")))
          .hasToString("2026-01-01T00:00:00Z");
    }
    assertThat(folder.resolve(JAR))
        .hasSameBinaryContentAs(project(ParameterPlan.NEW_STACK).folder().resolve(JAR));
  }

  @Test
  void valuesAreWrittenAsTheSamCliParsesThem() {
    var target = new SamProject.Target("iamend", "eu-west-1", Map.of("team", "a b"));

    assertThat(
            project(Map.of(), "WritablePrincipals=", "SlackChannel=a b", "CreateTrail=true")
                .command(target, Confirmation.ASK))
        .contains("--confirm-changeset")
        .containsSequence("--stack-name", "iamend", "--region", "eu-west-1")
        .containsSequence("--tags", "team=\"a b\"")
        .endsWith(
            "--parameter-overrides",
            "WritablePrincipals=\"\"",
            "SlackChannel=\"a b\"",
            "CreateTrail=true");
  }

  @Test
  void noSavedParametersCanReachTheSamCli() {
    SamProject project = project(Map.of());
    List<String> words =
        project.command(new SamProject.Target("s", null, Map.of()), Confirmation.SKIP);

    assertThat(words).doesNotContain("--parameter-overrides", "--tags", "--region");
    assertThat(Path.of(words.get(words.indexOf("--config-file") + 1))).hasContent("version = 0.1");
  }

  @Test
  void theFunctionUrlIsLeftOutOnlyWhereTheButtonsAreKnownToBeOff() throws IOException {
    String whole = Files.readString(Path.of("template.yaml"));
    String without = templateOf(project(ParameterPlan.NEW_STACK));

    assertThat(without).doesNotContain("FunctionUrl", "SlackRequestUrl:");
    assertThat(whole.lines().count() - without.lines().count()).isEqualTo(5);
    assertThat(templateOf(project(ParameterPlan.NEW_STACK, BUTTONS))).isEqualTo(whole);
    assertThat(templateOf(project(ParameterPlan.parse(List.of(BUTTONS))))).isEqualTo(whole);
    assertThat(templateOf(project(Map.of()))).isEqualTo(whole);
    assertThatThrownBy(() -> SamProject.ofTemplate(without, plan(ParameterPlan.NEW_STACK, BUTTONS)))
        .hasMessageContaining("--config");
  }

  private SamProject project(Map<String, String> current, String... arguments) {
    made.add(SamProject.ofRelease(installation, "version: 1 # é", plan(current, arguments)));
    return made.get(made.size() - 1);
  }

  private static ParameterPlan plan(Map<String, String> current, String... arguments) {
    return ParameterPlan.of(ParameterPlan.parse(List.of(arguments)), current, "aws");
  }

  private static String templateOf(SamProject project) throws IOException {
    return Files.readString(project.folder().resolve("template.yaml"));
  }
}
