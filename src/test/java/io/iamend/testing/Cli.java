package io.iamend.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.cli.Main;
import io.iamend.text.Json;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The outcome of one command, run in this JVM. */
public record Cli(int status, String out, String err) {
  public static Cli run(String... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Cli(status, out.toString(), err.toString());
  }

  public JsonNode json() {
    return Json.parse(out);
  }
}
