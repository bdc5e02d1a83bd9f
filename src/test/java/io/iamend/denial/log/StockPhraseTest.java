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
  void everyPhraseSurvivesALowerCaseStartAndABreakBetweenAnyTwoWords() {
    for (StockPhrase phrase : StockPhrase.ALL) {
      String words = phrase.words();
      String lowered = Character.toLowerCase(words.charAt(0)) + words.substring(1);
      String lead = "The controller could not go on with its work on " + phrase.beside() + ": ";

      assertThat(Logs.read(lead + lowered)).as(lowered).hasSize(1);
      for (int at = words.indexOf(' '); at > 0; at = words.indexOf(' ', at + 1)) {
        String wrapped = lead + words.substring(0, at) + "\n" + words.substring(at + 1);
        assertThat(Logs.read(wrapped)).as(wrapped).hasSize(1);
      }
    }
  }

  @Test
  void aBreakBetweenWordsDoesNotHideTheAction() {
    assertThat(
            Logs.read(
                "A warning came that the plugin has failed to call\nec2:DescribeTags due to missing permissions"))
        .map(Denial::action)
        .containsExactly("ec2:DescribeTags");
  }

  @Test
  void wordsThatAnyServerMightUseNeedTheirContext() {
    assertThat(Logs.read("pulling registry.example.com/shop:1 gave 403 Forbidden")).isEmpty();
    assertThat(Logs.read("mount.nfs: access denied by server while mounting nas:/home")).isEmpty();
  }
}
