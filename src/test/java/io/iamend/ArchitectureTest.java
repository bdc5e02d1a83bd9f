package io.iamend;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.iamend");

  /** Innermost first. A package may use those of earlier rings, and not its own ring's others. */
  private static final List<String> RINGS =
      List.of(
          "text",
          "policy http",
          "catalog",
          "denial",
          "config tight boundary",
          "compare",
          "triage",
          "report fix remediation",
          "plan explain aws slack github",
          "check browse trail doctor deploy setup",
          "audit",
          "lambda cli");

  private static String[] packages(String names) {
    return Arrays.stream(names.split(" ")).map(n -> "io.iamend." + n + "..").toArray(String[]::new);
  }

  @Test
  void everyPackageHasItsRing() {
    Stream<String> found =
        SOURCE.stream().map(JavaClass::getPackageName).map(n -> n.split("\\.")[2]);

    assertThat(found.distinct()).isSubsetOf(String.join(" ", RINGS).split(" "));
  }

  @Test
  void importsPointInward() {
    for (int ring = 0; ring < RINGS.size(); ring++) {
      String outer = String.join(" ", RINGS.subList(ring, RINGS.size()));
      for (String name : RINGS.get(ring).split(" ")) {
        noClasses()
            .that()
            .resideInAnyPackage(packages(name))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(packages(outer.replaceFirst("\\b" + name + "\\b ?", "").strip()))
            .allowEmptyShould(true)
            .check(SOURCE);
      }
    }
  }

  @Test
  void theCoreKnowsNothingOfTheAwsSdk() {
    classes()
        .that()
        .resideOutsideOfPackages(packages("aws trail doctor lambda cli"))
        .should()
        .onlyDependOnClassesThat()
        .resideOutsideOfPackages("software.amazon..", "com.amazonaws..")
        .check(SOURCE);
  }

  @Test
  void theFunctionsUseNoLibraryThatTheirJarLeavesOut() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("lambda aws slack github remediation triage config catalog"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "picocli..",
            "org.apache.commons..",
            "software.amazon.awssdk.services.iamtoolbox..",
            "com.github.difflib..",
            "com.fasterxml.jackson.dataformat.csv..",
            "software.amazon.awssdk.services.cloudformation..",
            "software.amazon.awssdk.services.cloudtrail..",
            "software.amazon.awssdk.services.lambda..",
            "software.amazon.awssdk.services.s3..",
            "io.iamend.trail..",
            "io.iamend.doctor..")
        .check(SOURCE);
  }
}
