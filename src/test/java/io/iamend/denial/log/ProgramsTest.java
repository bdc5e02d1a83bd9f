package io.iamend.denial.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.BundledCatalog;
import io.iamend.denial.log.Programs.Program;
import org.junit.jupiter.api.Test;

class ProgramsTest {
  @Test
  void everyHintNamesAProfileOfTheCatalog() {
    assertThat(Programs.ALL)
        .extracting(Program::profile)
        .isSubsetOf(BundledCatalog.load().profileNames());
  }

  @Test
  void everyMarkLeadsToItsOwnProgram() {
    for (Program program : Programs.ALL) {
      program.marks().forEach(mark -> assertThat(Programs.of(mark)).as(mark).isEqualTo(program));
    }
  }
}
