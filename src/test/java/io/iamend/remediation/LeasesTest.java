package io.iamend.remediation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LeasesTest {
  @Test
  void aFunctionIsDeadBeforeItsLeaseEnds() throws IOException {
    assertThat(PolicyWriter.LEASE).isGreaterThan(timeoutOf("WriterFunction"));
    assertThat(Notifier.LEASE).isGreaterThan(timeoutOf("NotifierFunction"));
  }

  private static Duration timeoutOf(String function) throws IOException {
    Matcher timeout =
        Pattern.compile("(?ms)^  " + function + ":$.*?^ +Timeout: (\\d+)$")
            .matcher(Files.readString(Path.of("template.yaml")));
    assertThat(timeout.find()).as(function).isTrue();
    return Duration.ofSeconds(Long.parseLong(timeout.group(1)));
  }
}
