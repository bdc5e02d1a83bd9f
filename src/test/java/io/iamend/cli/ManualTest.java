package io.iamend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual names only commands, flags, pages and code that exist. */
class ManualTest {
  private static final Map<String, CommandLine> COMMANDS =
      Commands.addTo(new CommandLine(CommandLine.Model.CommandSpec.create())).getSubcommands();

  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```");
  private static final Pattern SPAN = Pattern.compile("`([^`]+)`");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  /** A command ends where the shell's next one, a redirection or a comment begins. */
  private static final Pattern INVOCATION =
      Pattern.compile("(?m)(?:^ *|[|;&(] *|\\./|bin/|\\$ |-- )iamend ([a-z][\\w-]*)([^|;&#>\\n]*)");

  /** A linked class or a test, with or without one of its methods. */
  private static final Pattern JAVA_NAME =
      Pattern.compile("`([A-Z]\\w+(?=[.\\w]*`])|\\w+(?:Test|IT))(?:\\.(\\w+))?`");

  private static final Pattern FLAG = Pattern.compile("(?<![\\w-])--[a-z][a-z-]*");

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("docs"))) {
      return Stream.concat(
          Stream.of(Path.of("README.md"), Path.of("CONTRIBUTING.md")),
          files.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyCommandAndFlagExists(Path page) {
    assertThat(unknownUsage(read(page))).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkResolves(Path page) {
    assertThat(brokenLinks(page, read(page))).isEmpty();
  }

  @Test
  void theChecksFindWhatIsWrong() {
    String text =
        """
        Run `iamend expound`, see [this](absent.md) and [that](README.md#absent).
        ```sh
        ./iamend explain --format json \\
          --fomrat text | jq --raw-output .
        ```
        """;

    assertThat(unknownUsage(text)).containsExactlyInAnyOrder("expound", "explain --fomrat");
    assertThat(brokenLinks(Path.of("README.md"), text))
        .containsExactly("absent.md", "README.md#absent");
  }

  @Test
  void everyCommandIsInTheManualAndEveryPageInTheReadme() throws IOException {
    String manual = String.join("\n", pages().map(ManualTest::read).toList());

    assertThat(COMMANDS.keySet())
        .filteredOn(name -> !name.equals("help"))
        .allSatisfy(
            name ->
                assertThat(manual.contains("iamend " + name) || manual.contains("`" + name))
                    .as(name)
                    .isTrue());
    assertThat(read(Path.of("README.md")))
        .contains(pages().skip(1).map(page -> "(" + page + ")").toList());
  }

  @Test
  void everyClassAndMethodBehindATrustRuleExists() throws IOException {
    String rules = read(Path.of("docs", "security.md")).split("## The threat model")[0];
    List<MatchResult> named = JAVA_NAME.matcher(rules).results().toList();
    try (Stream<Path> files = Files.walk(Path.of("src"))) {
      List<Path> sources = files.toList();

      assertThat(named).hasSizeGreaterThan(28);
      for (MatchResult name : named) {
        String member = name.group(2) == null ? name.group(1) : " " + name.group(2) + "(";
        assertThat(sources.stream().filter(file -> file.endsWith(name.group(1) + ".java")))
            .as(name.group())
            .anyMatch(file -> read(file).contains(member));
      }
    }
  }

  private static List<String> unknownUsage(String page) {
    Stream<String> scripts =
        FENCED
            .matcher(page)
            .results()
            .filter(block -> block.group(1).equals("sh"))
            .map(block -> block.group(2));
    Stream<String> spans =
        SPAN.matcher(prose(page)).results().map(span -> span.group(1).replace('\n', ' '));
    List<String> unknown = new ArrayList<>();
    for (MatchResult use :
        Stream.concat(scripts, spans)
            .flatMap(code -> INVOCATION.matcher(code.replace("\\\n", " ")).results())
            .toList()) {
      CommandLine command = COMMANDS.get(use.group(1));
      if (command == null) {
        unknown.add(use.group(1));
        continue;
      }
      FLAG.matcher(use.group(2))
          .results()
          .map(MatchResult::group)
          .filter(
              flag -> !flag.equals("--help") && command.getCommandSpec().findOption(flag) == null)
          .forEach(flag -> unknown.add(use.group(1) + " " + flag));
    }
    return unknown;
  }

  private static List<String> brokenLinks(Path page, String text) {
    return LINK.matcher(prose(text))
        .results()
        .map(link -> link.group(1))
        .filter(link -> !link.startsWith("https://") && !resolves(page, link))
        .toList();
  }

  private static boolean resolves(Path page, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** GitHub keeps a heading's letters, digits and hyphens, and turns each space into a hyphen. */
  private static List<String> anchors(Path page) {
    return HEADING
        .matcher(prose(read(page)))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(String page) {
    return FENCED.matcher(page).replaceAll("");
  }

  private static String read(Path page) {
    try {
      return Files.readString(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
