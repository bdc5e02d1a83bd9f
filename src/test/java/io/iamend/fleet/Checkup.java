package io.iamend.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.sandbox.Sandbox;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import java.util.List;
import java.util.stream.Stream;

/** One run of {@code iamend doctor}. */
record Checkup(JsonNode json) {
  static Checkup of(Sandbox sandbox, String... options) {
    Cli result =
        sandbox.cli(
            Stream.concat(Stream.of("doctor", "--format", "json"), Stream.of(options))
                .toArray(String[]::new));
    assertThat(result.out()).as(result.err()).startsWith("{");
    var checkup = new Checkup(result.json());
    assertThat(result.status()).isEqualTo(checkup.gaps().isEmpty() ? 0 : 1);
    assertThat(checkup.json.path("checks"))
        .filteredOn(check -> check.path("status").asText().equals("fail"))
        .allMatch(check -> Json.text(check, "fix") != null);
    return checkup;
  }

  /** Each as "status check account subject". */
  List<String> gaps() {
    return json.path("checks")
        .valueStream()
        .filter(check -> check.path("status").asText().matches("fail|unknown"))
        .map(Checkup::label)
        .toList();
  }

  List<String> all() {
    return json.path("checks").valueStream().map(Checkup::label).toList();
  }

  String fix(String label) {
    return json.path("checks")
        .valueStream()
        .filter(check -> label(check).equals(label))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + label + " in " + all()))
        .path("fix")
        .asText();
  }

  private static String label(JsonNode check) {
    return String.join(
        " ",
        Stream.of("status", "check", "account", "subject")
            .map(field -> check.path(field).asText())
            .toList());
  }
}
