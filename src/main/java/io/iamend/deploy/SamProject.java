package io.iamend.deploy;

import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A temporary folder that {@code sam deploy} runs on: a template, the Lambda jar with the user's
 * configuration in it, and an empty {@code samconfig.toml}. The empty file matters. The SAM CLI
 * would otherwise read the user's own, and send whatever stale parameters that holds.
 */
@Internal
public final class SamProject {
  private static final String TEMPLATE = "template.yaml";
  private static final String SAM_CONFIG = "samconfig.toml";

  /** The template's {@code CodeUri}. */
  private static final String JAR = "target/iamend-lambda.jar";

  /** With a fixed time the same file gives the same jar, so SAM sees that nothing changed. */
  private static final FileTime PACKED_AT = FileTime.from(Instant.parse("2026-01-01T00:00:00Z"));

  /**
   * The stack to create or update.
   *
   * @param region null to let the SAM CLI find it
   * @param tags the stack's present tags, which the SAM CLI removes unless it is given them again
   */
  @Internal
  public record Target(String stack, @Nullable String region, Map<String, String> tags) {}

  private final Path folder;
  private final Map<String, String> parameters;

  private SamProject(Path folder, Map<String, String> parameters) {
    this.folder = folder;
    this.parameters = parameters;
  }

  /** This release's template and code, with the given configuration. */
  public static SamProject ofRelease(
      Installation installation, String configuration, ParameterPlan plan) {
    Path lambdaJar = installation.lambdaJar();
    if (!Files.isRegularFile(lambdaJar)) {
      throw new InputException(
          lambdaJar + " is missing. Unpack the archive again, or in a checkout run `mvn package`");
    }
    String template = TextFiles.read(installation.file(TEMPLATE));
    SamProject project =
        ofTemplate(
            plan.mayBeSet(FunctionUrl.PARAMETER) ? template : FunctionUrl.removeFrom(template),
            plan);
    try {
      project.pack(lambdaJar, configuration);
    } catch (IOException e) {
      project.delete();
      throw new InputException("cannot pack " + lambdaJar + ": " + TextFiles.describe(e), e);
    }
    return project;
  }

  /** A template alone. A stack's own one names code that is in S3 already, and so needs no jar. */
  public static SamProject ofTemplate(String template, ParameterPlan plan) {
    Map<String, String> parameters = plan.sent();
    if (!parameters.getOrDefault(FunctionUrl.PARAMETER, "").isEmpty()
        && FunctionUrl.wasRemovedFrom(template)) {
      throw new InputException(
          "the stack was deployed without the function URL that Slack's buttons need. Add --config"
              + " FILE, which deploys the whole template");
    }
    TemplateParameters.check(template, parameters);
    try {
      Path folder = Files.createTempDirectory("iamend-deploy-");
      Files.writeString(folder.resolve(TEMPLATE), template);
      Files.writeString(folder.resolve(SAM_CONFIG), "version = 0.1\n");
      return new SamProject(folder, parameters);
    } catch (IOException e) {
      throw new InputException("cannot write a temporary folder: " + TextFiles.describe(e), e);
    }
  }

  public Path folder() {
    return folder;
  }

  /** Whether the SAM CLI shows its change set and asks, or goes straight on. */
  @Internal
  public enum Confirmation {
    ASK,
    SKIP
  }

  public List<String> command(Target target, Confirmation confirmation) {
    List<String> words = new ArrayList<>(List.of("sam", "deploy"));
    words.addAll(List.of("--template-file", folder.resolve(TEMPLATE).toString()));
    words.addAll(List.of("--config-file", folder.resolve(SAM_CONFIG).toString()));
    words.addAll(List.of("--stack-name", target.stack()));
    if (target.region() != null) {
      words.addAll(List.of("--region", target.region()));
    }
    words.addAll(List.of("--resolve-s3", "--s3-prefix", target.stack()));
    words.addAll(List.of("--capabilities", "CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"));
    words.add("--no-fail-on-empty-changeset");
    words.add(confirmation == Confirmation.ASK ? "--confirm-changeset" : "--no-confirm-changeset");
    addPairs(words, "--tags", new TreeMap<>(target.tags()));
    addPairs(words, "--parameter-overrides", parameters);
    return words;
  }

  /** Leaves a folder that it cannot delete, since the deployment's result matters more. */
  public void delete() {
    for (String name : List.of(JAR, "target", TEMPLATE, SAM_CONFIG, "")) {
      folder.resolve(name).toFile().delete();
    }
  }

  private void pack(Path lambdaJar, String configuration) throws IOException {
    Path jar = folder.resolve(JAR);
    Files.createDirectories(jar.getParent());
    Files.write(jar, Files.readAllBytes(lambdaJar));
    try (FileSystem entries = FileSystems.newFileSystem(jar)) {
      Path entry = Files.writeString(entries.getPath("iamend.yaml"), configuration);
      Files.getFileAttributeView(entry, BasicFileAttributeView.class)
          .setTimes(PACKED_AT, PACKED_AT, PACKED_AT);
    }
  }

  /** The SAM CLI parses each pair again: it rejects a bare empty value, and splits at a space. */
  private static void addPairs(List<String> words, String flag, Map<String, String> pairs) {
    if (!pairs.isEmpty()) {
      words.add(flag);
    }
    pairs.forEach(
        (name, value) ->
            words.add(name + "=" + (value.matches("[^\\s'=]+") ? value : '"' + value + '"')));
  }
}
