package io.iamend.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class YamlDocumentsTest {
  @Test
  void releasesAndAccountsKeepTheirDigitsAndMergesAreResolved() {
    String yaml =
        "a: &a {release: 1.30, account: 011122223333, n: 1}\nb: {n: 2, <<: *a, r: !Ref X}";

    assertThat(Json.compact(YamlDocuments.tree(yaml).path("b")))
        .isEqualTo("{\"n\":2,\"r\":\"X\",\"release\":\"1.30\",\"account\":\"011122223333\"}");
  }

  @Test
  void aFaultIsNamedWithItsLine() {
    assertThatThrownBy(() -> YamlDocuments.tree("a: 1\na: 2"))
        .hasMessageContaining("line 2: found duplicate key a");
    assertThatThrownBy(() -> YamlDocuments.tree("a: 1\nb: *.example.com"))
        .hasMessageContaining("put quotes");
    assertThatThrownBy(() -> YamlDocuments.tree("&a [*a]")).hasMessageContaining("without end");
  }
}
