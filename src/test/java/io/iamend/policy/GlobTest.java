package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Compares every short pattern with what a regular expression says of every short text. */
class GlobTest {
  private static final List<String> PATTERNS = words("ab*?", 3);
  private static final List<String> TEXTS = words("ab", 6);

  private static List<String> words(String alphabet, int longest) {
    List<String> words = new ArrayList<>(List.of(""));
    for (int i = 0; words.get(i).length() < longest; i++) {
      for (char letter : alphabet.toCharArray()) {
        words.add(words.get(i) + letter);
      }
    }
    return words;
  }

  private static List<String> matched(String pattern) {
    String regex = pattern.replace('?', '.').replace("*", ".*");
    return TEXTS.stream().filter(text -> text.matches(regex)).toList();
  }

  @Test
  void matchesOverlapsAndCoversAgreeWithRegularExpressions() {
    List<List<String>> languages = PATTERNS.stream().map(GlobTest::matched).toList();
    for (int i = 0; i < PATTERNS.size(); i++) {
      String first = PATTERNS.get(i);
      List<String> own = languages.get(i);
      assertThat(TEXTS.stream().filter(text -> Glob.matches(first, text))).isEqualTo(own);
      for (int j = 0; j < PATTERNS.size(); j++) {
        String second = PATTERNS.get(j);
        assertThat(Glob.overlaps(first, second))
            .as("%s overlaps %s", first, second)
            .isEqualTo(languages.get(j).stream().anyMatch(own::contains));
        if (Glob.covers(first, second)) {
          assertThat(own.containsAll(languages.get(j))).as("%s covers %s", first, second).isTrue();
        }
      }
    }
  }
}
