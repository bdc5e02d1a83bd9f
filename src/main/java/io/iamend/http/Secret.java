package io.iamend.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;

/** A token, key or secret address. It prints as nothing, and no error quotes it. */
public final class Secret {
  private final String value;

  /** Refuses what could not go in a header, since the JDK's own error would quote the value. */
  public Secret(String name, String value) {
    this.value = value.strip();
    if (!this.value.matches("[!-~]+")) {
      throw new InputException(name + " is empty, or has a space or a character outside ASCII");
    }
  }

  /** A stored secret that is either the bare value, or JSON with the value under {@code key}. */
  public static Secret stored(String name, String text, String key) {
    return text.strip().startsWith("{")
        ? new Secret(name + "'s " + key, fields(name, text).path(key).asText())
        : new Secret(name, text);
  }

  /** Parses a secret's JSON. The parser's own error would quote the text, so it is dropped. */
  public static JsonNode fields(String name, String json) {
    try {
      return Json.parse(json);
    } catch (InputException e) {
      throw new InputException(name + " is not valid JSON");
    }
  }

  public String reveal() {
    return value;
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
