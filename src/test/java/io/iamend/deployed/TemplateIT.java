package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.ResolvedTemplate;
import io.iamend.testing.Cli;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.event.ruler.Ruler;

/** The templates, checked by AWS's own tools: the SAM translator, cfn-lint and event-ruler. */
class TemplateIT {
  private static final ResolvedTemplate DEFAULTS = ResolvedTemplate.of("template.yaml");
  private static final Principal CALLER =
      new Principal(PrincipalArn.of("arn:aws:iam::123456789012:role/nodes.example.com"), "AROA1");

  @Test
  void everyTemplateInTheRepositoryTranslatesAndPassesCfnLint() throws IOException {
    List<String> templates;
    try (Stream<Path> files = Files.walk(Path.of(""))) {
      templates =
          files
              .map(Path::toString)
              .filter(file -> file.matches("(?!target/|src/|\\.).*\\.ya?ml"))
              .filter(file -> TextFiles.read(Path.of(file)).lines().anyMatch("Resources:"::equals))
              .toList();
    }
    assertThat(templates).contains("template.yaml");

    Cli result =
        ResolvedTemplate.inspect(
            "lint", templates.get(0), templates.stream().skip(1).toArray(String[]::new));

    assertThat(result.status()).as(result.err()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"MessageRetentionPeriod, MesageRetentionPeriod", "Handler:, Handlr:"})
  void theLintersCatchATypo(String right, String wrong, @TempDir Path directory)
      throws IOException {
    String source = TextFiles.read(Path.of("template.yaml")).replace(right, wrong);
    Path file = Files.writeString(directory.resolve("typo.yaml"), source);

    Cli result = ResolvedTemplate.inspect("lint", file.toString());

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(wrong.replace(":", ""));
  }

  @ParameterizedTest
  @CsvSource({
    "AccessDenied, true",
    "AccessDeniedException, true",
    "Client.UnauthorizedOperation, true",
    "AuthorizationError, true",
    "Forbidden, true",
    "Client.AuthFailure.ServiceLinkedRoleCreationNotPermitted, true",
    "Client.DryRunOperation, false",
    "ThrottlingException, false",
    "NoSuchKey, false"
  })
  void theRuleHearsEveryDenialCodeAndNoOther(String code, boolean heard) throws Exception {
    ObjectNode event = Denials.setSecurityGroups(CALLER);
    event.withObjectProperty("detail").put("errorCode", code);

    assertThat(hears(DEFAULTS, event)).isEqualTo(heard);
  }

  @Test
  void theRuleIgnoresACallThatSucceeded() throws Exception {
    ObjectNode event = Denials.setSecurityGroups(CALLER);
    event.withObjectProperty("detail").remove("errorCode");

    assertThat(hears(DEFAULTS, event)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Management", "Data"})
  void theRuleHearsReads(String category) throws Exception {
    ObjectNode event = Denials.kubeRouterKey(CALLER, "example.com");
    event.withObjectProperty("detail").put("readOnly", true).put("eventCategory", category);

    assertThat(hears(DEFAULTS, event)).isTrue();
    assertThat(DEFAULTS.properties("DenialRule").path("State").asText())
        .isEqualTo("ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iamend", "awsome.app", "my.aws.ec2"})
  void theRuleIgnoresASourceThatAnyoneCanPut(String source) throws Exception {
    assertThat(hears(DEFAULTS, Denials.setSecurityGroups(CALLER).put("source", source))).isFalse();
  }

  @Test
  void theRuleHearsAnotherAccountOnlyIfItIsListed() throws Exception {
    var fleet = ResolvedTemplate.of("template.yaml", "MemberAccounts=111122223333,444455556666");
    ObjectNode event = Denials.setSecurityGroups(CALLER);

    assertThat(hears(fleet, event)).isTrue();
    assertThat(hears(fleet, event.put("account", "444455556666"))).isTrue();
    assertThat(hears(DEFAULTS, event)).isFalse();
    assertThat(hears(fleet, event.put("account", "777788889999"))).isFalse();
  }

  @Test
  void theLambdaJarHoldsEveryHandlerAndTheConfiguration() throws IOException {
    try (var jar = new ZipFile("target/iamend-lambda.jar")) {
      for (String function : DEFAULTS.functions()) {
        String handler = DEFAULTS.properties(function).path("Handler").asText();
        String file = handler.replaceFirst("::.*", "").replace('.', '/') + ".class";
        assertThat(jar.getEntry(file)).as(file).isNotNull();
      }
      assertThat(jar.getInputStream(jar.getEntry("iamend.yaml")).readAllBytes())
          .isEqualTo(
              Files.readAllBytes(
                  Path.of(System.getProperty("iamend.config", "config/iamend.yaml"))));
    }
  }

  @Test
  void everyFunctionRunsAPublishedSnapStartVersionOnJava21() {
    assertThat(DEFAULTS.ofType("AWS::Lambda::Function").values())
        .allSatisfy(
            function -> {
              assertThat(function.path("Runtime").asText()).isEqualTo("java21");
              assertThat(function.at("/SnapStart/ApplyOn").asText()).isEqualTo("PublishedVersions");
            });
    assertThat(DEFAULTS.ofType("AWS::Lambda::EventSourceMapping").values())
        .isNotEmpty()
        .allMatch(mapping -> mapping.path("FunctionName").asText().endsWith(":live"));
  }

  @Test
  void oldVersionsAreDeletedAndTablesOutliveAllButAFailedCreation() {
    Map<String, String> policies =
        Map.of("AWS::Lambda::Version", "Delete", "AWS::DynamoDB::Table", "RetainExceptOnCreate");

    policies.forEach(
        (type, policy) ->
            assertThat(DEFAULTS.ofType(type).keySet())
                .isNotEmpty()
                .map(
                    id ->
                        DEFAULTS.json().path("Resources").path(id).path("DeletionPolicy").asText())
                .containsOnly(policy));
  }

  @Test
  void theDefaultStackCreatesNoFunctionUrl() {
    assertThat(DEFAULTS.ofType("AWS::Lambda::Url")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "WritablePrincipals, arn:aws:iam::123456789012:role/*.prod.example.com, true",
    "WritablePrincipals, arn:aws:iam::*:user/capa,                          true",
    "WritablePrincipals, arn:aws:iam::123456789012:*,                       true",
    "WritablePrincipals, *,                                                 true",
    "WritablePrincipals, arn:aws:iam::123456789012:*.prod.example.com,      false",
    "RequiredBoundary,   arn:aws:iam::*:policy/cluster-boundary,            true",
    "RequiredBoundary,   'arn:aws:iam::123456789012:policy/a,b',            true",
    "RequiredBoundary,   arn:aws:iam::*:policy/iamend-boundaries/*,         true",
    "RequiredBoundary,   'arn:aws:iam::*:policy/a,arn:aws:iam::*:policy/b/*', true",
    "RequiredBoundary,   arn:aws:iam::*:policy/*,                           false",
    "RequiredBoundary,   arn:aws:iam::*:policy/A*,                          false",
    "RequiredBoundary,   'arn:aws:iam::*:policy/a,arn:aws:iam::*:policy/*', false",
    "RequiredBoundary,   'arn:aws:iam::*:policy/a, arn:aws:iam::*:policy/b', false"
  })
  void hubAndSpokeAcceptOnlyValuesThatIamTakesAndThatLimitTheWriter(
      String parameter, String value, boolean accepted) {
    for (String file : List.of("template.yaml", "config/spoke.yaml")) {
      String text = TextFiles.read(Path.of(file));
      String pattern =
          text.substring(text.indexOf("\n  " + parameter + ":\n"))
              .lines()
              .filter(line -> line.startsWith("    AllowedPattern: "))
              .findFirst()
              .orElseThrow()
              .substring("    AllowedPattern: ".length());
      assertThat(value.matches(pattern)).as(file).isEqualTo(accepted);
    }
  }

  private static boolean hears(ResolvedTemplate template, JsonNode event) throws Exception {
    JsonNode pattern = template.properties("DenialRule").required("EventPattern");
    return Ruler.matchesRule(Json.compact(event), Json.compact(pattern));
  }
}
