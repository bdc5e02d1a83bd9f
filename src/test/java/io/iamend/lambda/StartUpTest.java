package io.iamend.lambda;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.iamend.config.Configuration;
import io.iamend.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartUpTest {
  @TempDir Path directory;

  @Test
  void theParallelStartHasReadTheConfigurationWhenItReturns() throws IOException {
    Path file = Files.writeString(directory.resolve("iamend.yaml"), "version: 1\n");

    Supplier<Configuration> configuration = startWith(file);
    Files.delete(file);

    assertThat(configuration.get().scopes()).isEmpty();
  }

  @Test
  void theParallelStartGoesAllTheWayToAPatch() {
    Configuration configuration = new ShippedConfiguration("config/iamend.yaml").get();

    assertThat(ParallelStart.decideOnce(configuration).at("/patch/Statement")).isNotEmpty();
  }

  @Test
  void aBadConfigurationFailsItsUseAndNotTheStart() throws IOException {
    Path file = Files.writeString(directory.resolve("iamend.yaml"), "version: 1\nscope: []\n");

    Supplier<Configuration> configuration = startWith(file);

    assertThatThrownBy(configuration::get)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("scope");
  }

  @Test
  void primingStartsATlsHandshakeInMemory() {
    assertThat(TlsPriming.run()).isGreaterThan(100);
  }

  // Lambda keeps SecureRandom unique across restores, and no other generator.
  @Test
  void theFunctionsKeepNoSeedThatASnapshotWouldShare() {
    JavaClasses functions =
        new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(
                Stream.of("lambda aws slack github http remediation triage config".split(" "))
                    .map(name -> "io.iamend." + name)
                    .toList());
    var generator = assignableTo(RandomGenerator.class);

    noFields().should().haveRawType(generator.or(equivalentTo(UUID.class))).check(functions);
    noClasses()
        .should()
        .dependOnClassesThat(
            generator.and(DescribedPredicate.not(equivalentTo(SecureRandom.class))))
        .orShould()
        .callMethod(Math.class, "random")
        .check(functions);
  }

  private static Supplier<Configuration> startWith(Path file) {
    return ParallelStart.beside(new ShippedConfiguration(file.toString()), Function.identity());
  }
}
