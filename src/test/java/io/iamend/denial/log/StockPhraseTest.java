package io.iamend.denial.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Denial;
import org.junit.jupiter.api.Test;

class StockPhraseTest {
  @Test
  void everyPhraseGivesOneDenialOfItsCall() {
    for (StockPhrase phrase : StockPhrase.ALL) {
      var denials = Logs.read(phrase.beside() + " " + phrase.words());

      assertThat(denials).as(phrase.words()).hasSize(1);
      if (phrase.call().action() != null) {
        assertThat(denials).map(Denial::action).containsExactly(phrase.call().action());
      }
    }
  }

  @Test
  void wordsThatAnyServerMightUseNeedTheirContext() {
    assertThat(Logs.read("pulling registry.example.com/shop:1 gave 403 Forbidden")).isEmpty();
    assertThat(Logs.read("mount.nfs: access denied by server while mounting nas:/home")).isEmpty();
  }
}
