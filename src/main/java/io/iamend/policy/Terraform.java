package io.iamend.policy;

import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.text.Json;

/** Policies as Terraform expressions. HCL reads JSON, but would expand its templates. */
public final class Terraform {
  private Terraform() {}

  /** A {@code jsonencode(…)} call, indented to be the value of a resource's argument. */
  public static String jsonencode(PolicyDocument document) {
    // `terraform fmt` wants a space before each colon.
    String json =
        Json.pretty(PolicyJson.write(document)).replaceAll("(?m)^( *\"[^\"]*\"):", "$1 :");
    return "jsonencode(" + withoutTemplates(json).replace("\n", "\n  ") + ")";
  }

  /** A quoted string that stays text. */
  public static String string(String text) {
    return withoutTemplates(Json.compact(TextNode.valueOf(text)));
  }

  private static String withoutTemplates(String json) {
    return json.replace("${", "$${").replace("%{", "%%{");
  }
}
