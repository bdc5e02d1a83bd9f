package io.iamend.catalog.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.catalog.Catalog;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adds the add-on that docs/catalog.md shows, with its one data file and no Java. */
class NewAddOnTest {
  private static final String POLICY =
      """
      {"Statement": [{"Effect": "Allow", "Action": [%s], "Resource": "*"}]}
      """;
  private static final String ROLES =
      """
      {"RoleDetailList": [{
        "RoleName": "any-name", "RoleId": "AROA1", "Arn": "arn:aws:iam::111122223333:role/any-name",
        "AssumeRolePolicyDocument": {"Statement": [{
          "Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
          "Principal": {"Federated": "arn:aws:iam::111122223333:oidc-provider/issuer"},
          "Condition": {"StringEquals": {"issuer:sub": "system:serviceaccount:backups:volume-backup"}}}]},
        "RolePolicyList": [{"PolicyName": "copy", "PolicyDocument": %s}],
        "AttachedManagedPolicies": []}]}
      """;

  @TempDir Path folder;
  private Path data;
  private Path catalog;
  private TaggedRepository upstream;

  @BeforeEach
  void describeTheAddOnAsTheManualDoes() throws IOException {
    data = Files.createDirectories(folder.resolve("data"));
    catalog = folder.resolve("classes/io/iamend/catalog");
    for (String name : List.of("kops.yaml", "kops-operator.yaml", "capa.yaml", "reasons.yaml")) {
      Files.copy(Path.of("src/main/catalog", name), data.resolve(name));
    }
    Matcher example =
        Pattern.compile("(?s)```yaml\n(title: Volume Backup.*?)```")
            .matcher(Files.readString(Path.of("docs/catalog.md")));
    assertThat(example.find()).isTrue();
    Files.writeString(
        Files.createDirectory(data.resolve("addons")).resolve("volume-backup.yaml"),
        example.group(1));
    upstream = TaggedRepository.create(folder.resolve("clones"), "example/volume-backup");
    upstream.release("v1.0.0", "deploy/policy.json", POLICY.formatted("\"ec2:CreateSnapshot\""));
  }

  @Test
  void theCommandsServeItAndRecogniseItsRole() throws Exception {
    String newer = POLICY.formatted("\"ec2:CreateSnapshot\", \"ec2:DescribeVolumes\"");
    String page =
        "# Keys\n```json\n{\"Effect\": \"Allow\", \"Action\": \"kms:CreateGrant\", \"Resource\": \"*\",}\n```\n";
    upstream.release("v1.1.0-rc.1", "README.md", page);
    upstream.release("v1.1.0", "deploy/policy.json", newer);
    assertThat(importTags())
        .containsExactly("example/volume-backup 1.0.0", "example/volume-backup 1.1.0");
    assertThat(importTags()).isEmpty();
    String older = POLICY.formatted("\"ec2:CreateSnapshot\"");
    Path roles = Files.writeString(folder.resolve("roles.json"), ROLES.formatted(older));

    try (URLClassLoader iamend = iamendWithTheNewCatalog()) {
      assertThat(run(iamend, "policy", "addon/volume-backup", "--release=1.0.0"))
          .contains("ec2:CreateSnapshot")
          .doesNotContain("ec2:DescribeVolumes");
      assertThat(run(iamend, "policy", "addon/volume-backup", "--feature=encryption"))
          .contains("ec2:DescribeVolumes", "kms:CreateGrant");
      assertThat(run(iamend, "catalog", "addon/volume-backup"))
          .contains("ec2:CreateSnapshot  (since 1.0.0; sensitive)", "Takes the nightly snapshots");
      // No --principal is given, so the role is found by its trust policy's service account.
      String report =
          run(iamend, "check", "addon/volume-backup", "--policy=" + roles, "--format=json");
      assertThat(Json.parse(report).path("missing").findValuesAsText("action"))
          .containsExactly("ec2:DescribeVolumes");
    }
  }

  @Test
  void stopsAtAReleaseWhosePolicyHasMoved() throws IOException {
    Files.delete(upstream.folder().resolve("deploy/policy.json"));
    upstream.release("v2.0.0", "iam/policy.json", POLICY.formatted("\"ec2:CreateSnapshot\""));

    assertThatThrownBy(this::importTags).hasMessageContaining("2.0.0: no main policy in deploy/");
    assertThat(catalog).doesNotExist();
  }

  @Test
  void stopsAtAPlaceholderThatHasNoValue() throws IOException {
    String policy = POLICY.formatted("\"s3:PutObject\"").replace("*", "arn:aws:s3:::${BUCKET}/*");
    upstream.release("v2.0.0", "deploy/policy.json", policy);

    assertThatThrownBy(this::importTags).hasMessageContaining("${BUCKET}/*\" holds a placeholder");
  }

  @Test
  void stopsAtAKeyThatWasLeftEmpty() throws IOException {
    Path file = data.resolve("addons/volume-backup.yaml");
    Files.writeString(file, Files.readString(file).replace("title: Volume Backup", "title:"));

    assertThatThrownBy(this::importTags).hasMessageContaining("\"title\" is missing");
  }

  private List<String> importTags() throws IOException {
    var importer = new Importer(data, catalog);
    List<String> read = importer.addTags(folder.resolve("clones"), false);
    importer.write();
    return read;
  }

  /** Today's classes, loaded afresh, with the new catalog's files ahead of the bundled ones. */
  private URLClassLoader iamendWithTheNewCatalog() throws IOException {
    ClassLoader libraries =
        new ClassLoader(ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.startsWith("io.iamend.")) {
              throw new ClassNotFoundException(name);
            }
            return NewAddOnTest.class.getClassLoader().loadClass(name);
          }
        };
    URL[] path = {
      folder.resolve("classes").toUri().toURL(),
      Catalog.class.getProtectionDomain().getCodeSource().getLocation(),
      Cli.class.getProtectionDomain().getCodeSource().getLocation()
    };
    return new URLClassLoader(path, libraries);
  }

  private static String run(ClassLoader iamend, String... arguments)
      throws ReflectiveOperationException {
    Class<?> cli = iamend.loadClass(Cli.class.getName());
    Object result = cli.getMethod("run", String[].class).invoke(null, (Object) arguments);
    assertThat(cli.getMethod("status").invoke(result)).as("%s", result).isIn(0, 1);
    return (String) cli.getMethod("out").invoke(result);
  }
}
