package io.iamend.denial;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.BundledCatalog;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgramsTest {
  @Test
  void everyProgramHasANameAndProfilesOfTheCatalog() {
    assertThat(Programs.all()).noneMatch(program -> program.name().isEmpty());
    assertThat(Programs.all().stream().flatMap(one -> Stream.of(one.profile(), one.kopsProfile())))
        .filteredOn(Objects::nonNull)
        .isSubsetOf(BundledCatalog.load().profileNames());
  }

  @Test
  void everyMarkLeadsToItsOwnProgram() {
    for (Program program : Programs.all()) {
      program
          .logMarks()
          .forEach(mark -> assertThat(Programs.ofLog(mark)).as(mark).contains(program));
      program
          .callerNames()
          .forEach(name -> assertThat(Programs.ofCaller(name)).as(name).contains(program));
    }
  }
}
