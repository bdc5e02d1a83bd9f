package io.iamend.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyJson;
import io.iamend.text.InputException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyFilesTest {
  private static final String POLICY =
      "{\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"s3:GetObject\",\"Resource\":\"a+b\"}]}";
  private static final String ENCODED = URLEncoder.encode(POLICY, UTF_8);

  static Stream<String> shapes() {
    return Stream.concat(
        Stream.of(ENCODED),
        Stream.of(POLICY, '"' + ENCODED + '"')
            .flatMap(
                body ->
                    Stream.of(
                        body,
                        "{\"RoleName\":\"r\",\"PolicyDocument\":" + body + "}",
                        "{\"PolicyVersion\":{\"VersionId\":\"v1\",\"Document\":" + body + "}}",
                        "{\"VersionId\":\"v1\",\"Document\":" + body + "}",
                        "{\"policies\":[" + body + "]}")));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void readsEveryShapeAsTheSameDocument(String text) {
    assertThat(PolicyFiles.parse(text, "p.json"))
        .extracting(NamedPolicy::document)
        .containsExactly(PolicyJson.parse(POLICY));
  }

  @Test
  void onlyIamsOwnNameMarksAPolicyAsAGrant() {
    String grant = "{\"PolicyName\":\"iamend-1\",\"PolicyDocument\":" + POLICY + "}";
    assertThat(PolicyFiles.parse(grant, "p.json").get(0).isIamendGrant()).isTrue();
    assertThat(PolicyFiles.parse(POLICY, "iamend-output.json").get(0).isIamendGrant()).isFalse();
  }

  @Test
  void pointsFromGetPolicyToGetPolicyVersion() {
    assertThatThrownBy(() -> PolicyFiles.parse("{\"Policy\":{\"DefaultVersionId\":\"v2\"}}", "p"))
        .hasMessageContaining("get-policy-version");
  }

  @Test
  void namesTheFileThatIsNoPolicy(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("role.json"), "{\"Role\":{}}");
    assertThatThrownBy(() -> PolicyFiles.read(file))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("role.json", "not an IAM policy");
  }
}
