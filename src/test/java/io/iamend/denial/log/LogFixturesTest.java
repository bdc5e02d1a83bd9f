package io.iamend.denial.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each KIND.log gives the denials in KIND.expected, one to a paragraph. */
class LogFixturesTest {
  private static final Path FIXTURES = Path.of("src/test/resources/io/iamend/denial/log");

  @TestFactory
  List<DynamicTest> eachKindOfTextGivesItsDenials() throws IOException {
    try (Stream<Path> files = Files.list(FIXTURES)) {
      return files
          .filter(file -> file.toString().endsWith(".log"))
          .sorted()
          .map(file -> dynamicTest(file.getFileName().toString(), () -> check(file)))
          .toList();
    }
  }

  private static void check(Path log) throws IOException {
    String text = Files.readString(log);
    String expected = Files.readString(Path.of(log.toString().replaceFirst("log$", "expected")));

    assertThat(describe(text)).isEqualTo(expected);
    assertThat(describe(text.replace("\n", "\r\n"))).as("with CRLF").isEqualTo(expected);
    assertThat(describe(text.replace(' ', '\u00a0')))
        .as("copied from a web page")
        .isEqualTo(expected);
  }

  static String describe(String text) {
    return Logs.read(text).stream().map(LogFixturesTest::describe).collect(joining("\n"));
  }

  private static String describe(Denial denial) {
    String encoded = denial.encodedMessage();
    return field("cause", denial.cause().code())
        + field("caller", name(denial.caller()))
        + field(denial.hints().actionInferred() ? "inferred action" : "action", denial.action())
        + field("resource", denial.resource())
        + field("encoded", encoded == null ? null : encoded.length() + " characters")
        + field("profile", denial.hints().profile())
        + field("cluster", denial.hints().cluster())
        + field("time", denial.occurrence().time())
        + field("region", denial.occurrence().region());
  }

  private static @Nullable Object name(Caller caller) {
    if (caller instanceof Caller.Unnamed unnamed) {
      return unnamed.name();
    }
    return caller instanceof Caller.Iam iam ? iam.arn() : caller;
  }

  private static String field(String name, @Nullable Object value) {
    return value == null ? "" : name + ": " + value + "\n";
  }
}
