package io.iamend.catalog;

import io.iamend.text.InputException;
import io.iamend.text.Internal;

/**
 * The setting in a tool's spec that makes the tool grant a feature's permissions itself.
 *
 * @param path its keys below {@code spec}, joined by dots, as in {@code s3Buckets.enable}
 * @param value in YAML
 */
@Internal
public record SpecSwitch(String path, String value) {
  /** Reads the form that {@link #toString} writes. */
  public static SpecSwitch parse(String text) {
    String[] parts = text.split(": ", 2);
    if (parts.length != 2) {
      throw new InputException("\"" + text + "\" is not a switch; expected KEY.KEY: VALUE");
    }
    return new SpecSwitch(parts[0], parts[1]);
  }

  /** The lines to merge into the spec. */
  public String yaml() {
    var text = new StringBuilder("spec:");
    String indent = "";
    for (String key : path.split("\\.", -1)) {
      indent += "  ";
      text.append('\n').append(indent).append(key).append(':');
    }
    return text + " " + value + "\n";
  }

  @Override
  public String toString() {
    return path + ": " + value;
  }
}
