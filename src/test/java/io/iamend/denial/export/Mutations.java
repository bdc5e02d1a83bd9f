package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Random;

/** Damages text in the places where parsers branch. */
final class Mutations {
  private static final String ALPHABET = "{}[]\",:\\ \n\t\0-0.1eEtnu=!#é";

  private Mutations() {}

  static byte[] of(String text, Random random) {
    var damaged = new StringBuilder(text);
    for (int edits = random.nextInt(4); edits > 0 && !damaged.isEmpty(); edits--) {
      int at = random.nextInt(damaged.length());
      char c = ALPHABET.charAt(random.nextInt(ALPHABET.length()));
      switch (random.nextInt(7)) {
        case 0, 1 -> damaged.setCharAt(at, c);
        case 2, 3 -> damaged.insert(at, c);
        case 4 -> damaged.deleteCharAt(at);
        case 5 -> damaged.delete(at, at + random.nextInt(40));
        default -> damaged.setLength(at);
      }
    }
    return damaged.toString().getBytes(UTF_8);
  }
}
