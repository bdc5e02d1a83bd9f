package io.iamend.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.text.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterPlanTest {
  private static final String IAM = "arn:aws:iam::111122223333:";
  private static final String PROD = IAM + "role/*.prod.example.com";
  private static final String TEMPLATE = TextFiles.read(Path.of("template.yaml"));
  private static final Map<String, String> WRITES_ON =
      Map.of(
          "WritablePrincipals",
          PROD,
          "RequiredBoundary",
          IAM + "policy/own",
          "CreateTrail",
          "true");

  @Test
  void aFirstEnablingRequiresABoundaryUnderTheReservedPath() {
    assertThat(enabling(ParameterPlan.NEW_STACK, PROD).sent())
        .containsExactly(
            entry("WritablePrincipals", PROD),
            entry("RequiredBoundary", "arn:aws:iam::*:policy/iamend-boundaries/*"));
  }

  @Test
  void aLaterEnablingLeavesTheOperatorsBoundaryOrWaiverAlone() {
    assertThat(enabling(WRITES_ON, PROD).sent()).containsOnlyKeys("WritablePrincipals");
    assertThat(enabling(Map.of("AllowWritesWithoutBoundary", "true"), PROD).sent())
        .containsOnlyKeys("WritablePrincipals");
  }

  @Test
  void onlyWhatWasNamedIsSent() {
    assertThat(plan(WRITES_ON).sent()).isEmpty();
    assertThat(plan(WRITES_ON, "AlertEmail=a@example.com", "CreateTrail=true").changes())
        .containsExactly("AlertEmail: a@example.com");
  }

  @Test
  void aListShowsOnlyTheItemsThatChange() {
    var current = Map.of("MemberAccounts", "111122223333,444455556666");

    assertThat(plan(current, "MemberAccounts=444455556666,777788889999").changes())
        .containsExactly("MemberAccounts:", "  - 111122223333", "  + 777788889999");
  }

  @Test
  void writesThatWereTurnedOffStayOffUntilTheyAreEnabled() {
    Map<String, String> off =
        Map.of("WritablePrincipals", "", "RequiredBoundary", IAM + "policy/own");

    assertThat(plan(off).writesWillBeOn()).isFalse();
    assertThat(plan(off).warnings(scopes(PROD)))
        .singleElement()
        .asString()
        .contains("writes are off");
    assertThatThrownBy(() -> plan(off, "WritablePrincipals=" + PROD))
        .hasMessageContaining("--enable-writes");
  }

  @Test
  void aWiderScopeIsNotMadeWritableUnasked() {
    ParameterPlan plan = plan(WRITES_ON);

    assertThat(plan.warnings(scopes(PROD))).isEmpty();
    assertThat(plan.warnings(scopes(PROD, IAM + "user/capa")))
        .singleElement()
        .asString()
        .contains("user/capa", "--enable-writes");
  }

  @Test
  void narrowingWarnsOfTheGrantsThatAreLeftBehind() {
    assertThat(enabling(WRITES_ON, IAM + "user/capa").warnings(null))
        .singleElement()
        .asString()
        .contains(PROD, "can no longer remove");
  }

  @Test
  void theBoundaryCannotBeDroppedWithoutTheWaiver() {
    assertThatThrownBy(() -> plan(WRITES_ON, "RequiredBoundary="))
        .hasMessageContaining("AllowWritesWithoutBoundary");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                                           | *:role/* *:user/*
          *.prod.example.com                          | *:role/*.prod.example.com *:user/*.prod.example.com
          *:role/nodes.a                              | *:role/nodes.a
          arn:aws:iam::*                              | *:role/* *:user/*
          arn:*:iam::111122223333:*.a                 | 111122223333:role/*.a 111122223333:user/*.a
          arn:aws:iam::1111*:role/node?.a             | *:role/node*.a
          arn:aws:iam::111122223333:role/a,b          | 111122223333:role/a*b
          arn:aws:iam::*:*/c-*                        | *:role/*/c-* *:role/c-* *:user/*/c-* *:user/c-*
          arn:aws:iam::*:role/a arn:aws:iam::*:role/* | *:role/*
          """)
  void everyScopePatternBecomesOnesThatTheTemplateAccepts(String patterns, String expected) {
    Map<String, String> sent = enabling(Map.of(), patterns.split(" ")).sent();

    assertThat(sent.get("WritablePrincipals"))
        .isEqualTo("arn:aws:iam::" + expected.replace(" ", ",arn:aws:iam::"));
    assertThatCode(() -> TemplateParameters.check(TEMPLATE, sent)).doesNotThrowAnyException();
  }

  @Test
  void aListThatLambdaCannotHoldIsRefused() {
    String[] many = IntStream.range(0, 90).mapToObj(n -> IAM + "role/r" + n).toArray(String[]::new);

    assertThatThrownBy(() -> enabling(Map.of(), many)).hasMessageContaining("Use *");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CreateTrial=true              | did you mean "CreateTrail"
          CreateTrail=yes               | must be true or false
          MemberAccounts=111122223333,4 | holds "4"
          iamend.yaml                   | --config
          AlertEmail=a AlertEmail=b     | twice
          """)
  void aMistakeIsNamedBeforeAnythingIsSent(String arguments, String message) {
    assertThatThrownBy(
            () -> TemplateParameters.check(TEMPLATE, plan(Map.of(), arguments.split(" ")).sent()))
        .hasMessageContaining(message);
  }

  @Test
  void valuesAreReadAsPeopleTypeThem() {
    assertThat(ParameterPlan.parse(List.of("A=\"\"", "B=1, 2", "C=x=y")))
        .containsExactly(entry("A", ""), entry("B", "1,2"), entry("C", "x=y"));
  }

  private static ParameterPlan plan(Map<String, String> current, String... arguments) {
    return ParameterPlan.of(ParameterPlan.parse(List.of(arguments)), current, "aws");
  }

  private static ParameterPlan enabling(Map<String, String> current, String... principals) {
    return ParameterPlan.enablingWrites(Map.of(), current, "aws", scopes(principals));
  }

  private static Configuration scopes(String... principals) {
    String list = Stream.of(principals).collect(Collectors.joining("\", \"", "[\"", "\"]"));
    return ConfigurationReader.parse(
        "version: 1\nscopes: [{name: s, principals: %s, actions: ['*'], mode: approval}]"
            .formatted(list),
        "test",
        BundledCatalog.load());
  }
}
