package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndDateTest {
  private static final Instant NOW = Instant.parse("2027-01-10T12:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "30m, 2027-01-10T12:30:00Z",
    "12h, 2027-01-11T00:00:00Z",
    "7d, 2027-01-17T12:00:00Z",
    "2w, 2027-01-24T12:00:00Z",
    "2027-01-10, 2027-01-10T23:59:59Z",
    "2027-01-31T09:00:00+02:00, 2027-01-31T07:00:00Z"
  })
  void readsADurationADayOrATime(String text, Instant expected) {
    assertThat(EndDate.parse(text, NOW)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "0d, not in the future",
    "2027-01-09, not in the future",
    "01/02/2027, expected 2027-01-31",
    "2027-02-30, expected 2027-01-31",
    "2027-01-31T09:00:00, expected 2027-01-31"
  })
  void refusesWhatIsPastOrAmbiguous(String text, String cause) {
    assertThatThrownBy(() -> EndDate.parse(text, NOW)).hasMessageContaining(cause);
  }
}
