package io.iamend.catalog.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.catalog.CatalogFiles;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImporterTest {
  private static final Path OVERLAY = Path.of("src/main/catalog");
  private static final Path COMMITTED = Path.of("src/main/resources/io/iamend/catalog");

  @TempDir Path catalog;
  @TempDir Path checkouts;

  // A change to a reason, a feature or the allow-list that was never imported would show here.
  @Test
  void importingNothingChangesNoCommittedFile() throws IOException {
    try (Stream<Path> files = Files.walk(COMMITTED)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        write(catalog.resolve(COMMITTED.relativize(file)), Files.readString(file));
      }
    }

    assertThat(new Importer(OVERLAY, catalog).write()).isEmpty();
  }

  @Test
  void readsOnlyTheFinalTagsThatAreNew() throws IOException {
    var kops = TaggedRepository.create(checkouts, "kubernetes/kops");
    String file = KopsFixtures.SCENARIOS + "/minimal/data/aws_iam_role_policy_bastions.a_policy";
    kops.release("v1.50.0", file, allow("ec2:DescribeRegions", "*"));
    var first = new Importer(OVERLAY, catalog);
    first.addTags(checkouts, false);
    first.write();
    kops.release("v1.50.1", file, allow("ec2:DescribeVpcs", "*"));
    kops.release("v1.51.0-alpha.1", file, allow("ec2:DeleteVpc", "*"));
    var second = new Importer(OVERLAY, catalog);

    assertThat(second.addTags(checkouts, false)).containsExactly("kubernetes/kops 1.50.1");
    second.write();
    assertThat(profile("kops/bastion").releases())
        .containsExactly(Release.of("1.50.0"), Release.of("1.50.1"));
  }

  @Test
  void refusesACheckoutOfAnAlpha() {
    assertThatThrownBy(() -> importRole("1.51.0-alpha.1", "nodes", allow("ec2:DescribeVpcs", "*")))
        .hasMessageContaining("not a final release");
  }

  @Test
  void keepsAsADefaultWhatTheDefaultScenarioHasAndAnotherLacks() throws IOException {
    writeFixture("1.50.0", "minimal-dns-none", "nodes", allow("ec2:DescribeRegions", "*"));
    importRole(
        "1.50.0",
        "nodes",
        allow("s3:ListBucket", "arn:aws:s3:::placeholder-read-bucket")
            .replace(
                "[",
                "[{\"Effect\":\"Allow\",\"Action\":\"ec2:DescribeRegions\",\"Resource\":\"*\"},"));

    assertThat(profile("kops/node").forms("s3:ListBucket"))
        .singleElement()
        .matches(form -> form.features().isEmpty() && form.provenance().optional());
  }

  @Test
  void foldsReleasesIntoRunsWhateverTheOrderOfImport() throws IOException {
    importRole("1.52.0", "bastions", allow("ec2:DescribeRegions", "*"));
    importRole("1.50.0", "bastions", allow("ec2:DescribeRegions", "*"));
    importRole("1.51.0", "bastions", allow("ec2:DescribeVpcs", "*"));

    assertThat(profile("kops/bastion").permissions())
        .map(p -> p.action() + " " + p.provenance().since() + " " + p.provenance().droppedIn())
        .containsExactly(
            "ec2:DescribeRegions 1.50.0 1.51.0",
            "ec2:DescribeRegions 1.52.0 null",
            "ec2:DescribeVpcs 1.51.0 1.52.0");
  }

  @Test
  void dropsNothingBecauseALaterReleaseHasNoFixtureForTheRole() throws IOException {
    importRole("1.50.0", "bastions", allow("ec2:DescribeRegions", "*"));
    importRole("1.51.0", "nodes", allow("ec2:DescribeVpcs", "*"));

    assertThat(profile("kops/bastion").permissions())
        .singleElement()
        .matches(permission -> permission.provenance().droppedIn() == null);
  }

  @Test
  void putsVariablesInPlaceOfTheTestsValues() throws IOException {
    importRole(
        "1.50.0",
        "bastions",
        allow("s3:Get*", "arn:aws-test:s3:::placeholder-read-bucket/tests/a.example.com/x/*"));

    assertThat(profile("kops/bastion").permissions())
        .flatMap(Permission::resources)
        .containsExactly("arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/x/*");
  }

  @Test
  void stopsAtAValueThatItCannotReplace() {
    assertThatThrownBy(
            () ->
                importRole(
                    "1.50.0",
                    "nodes",
                    allow("sqs:ReceiveMessage", "arn:aws:sqs:*:*:a-example-com")))
        .hasMessageContaining("a-example-com\" holds a test's own value");
    assertThat(catalog).isEmptyDirectory();
  }

  @Test
  void stopsAtAnActionThatHasNoReason() {
    assertThatThrownBy(() -> importRole("1.50.0", "nodes", allow("glacier:ListVaults", "*")))
        .hasMessageContaining("no reason for glacier:ListVaults");
    assertThat(catalog).isEmptyDirectory();
  }

  @Test
  void stopsAtAGrantThatNoFeatureExplains() throws IOException {
    writeFixture("1.50.0", "other", "nodes", allow("ec2:DeleteVpc", "*"));

    assertThatThrownBy(() -> importRole("1.50.0", "nodes", allow("ec2:DescribeInstances", "*")))
        .hasMessageContaining("only some scenarios grant ec2:DeleteVpc");
  }

  @Test
  void leavesOutLegacyScenariosAndTheTestsOwnPolicies() throws IOException {
    writeFixture("1.50.0", "old", "masters", allow("ec2:*", "*"));
    writeFixture("1.50.0", "old", "bastions", allow("ec2:DeleteVpc", "*"));
    writeFixture("1.50.0", "minimal", "additional.bastions", allow("ec2:DeleteVpc", "*"));
    importRole("1.50.0", "bastions", allow("ec2:DescribeRegions", "*"));

    assertThat(profile("kops/bastion").permissions())
        .map(Permission::action)
        .isEqualTo(List.of("ec2:DescribeRegions"));
  }

  @Test
  void refusesAFolderThatIsNoCheckout() {
    assertThatThrownBy(
            () -> new Importer(OVERLAY, catalog).addCheckout(checkouts, Release.of("1.50.0")))
        .hasMessageContaining("expected a checkout of kops or CAPA");
  }

  private void importRole(String release, String role, String policy) throws IOException {
    writeFixture(release, "minimal", role, policy);
    var importer = new Importer(OVERLAY, catalog);
    importer.addCheckout(checkouts.resolve(release), Release.of(release));
    importer.write();
  }

  private void writeFixture(String release, String scenario, String role, String policy)
      throws IOException {
    String file =
        "%s/%s/data/aws_iam_role_policy_%s.a.example.com_policy"
            .formatted(KopsFixtures.SCENARIOS, scenario, role);
    write(checkouts.resolve(release).resolve(file), policy);
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static String allow(String action, String resource) {
    return "{\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"%s\",\"Resource\":\"%s\"}]}"
        .formatted(action, resource);
  }

  private Profile profile(String name) throws IOException {
    return CatalogFiles.readProfile(
        Files.readString(catalog.resolve(CatalogFiles.profilePath(name))));
  }
}
