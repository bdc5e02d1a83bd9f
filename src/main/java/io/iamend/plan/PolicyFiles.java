package io.iamend.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads policies as people have them: bare, from the AWS CLI, or from {@code iamend policy}. */
public final class PolicyFiles {
  private PolicyFiles() {}

  public static List<NamedPolicy> read(Path file) {
    String text = TextFiles.read(file);
    try {
      return parse(text, String.valueOf(file.getFileName()));
    } catch (InputException e) {
      throw e.in(file.toString());
    }
  }

  /** The policies in the text; {@code fileName} names those that have no name of their own. */
  public static List<NamedPolicy> parse(String text, String fileName) {
    if (text.isBlank()) {
      throw new InputException("empty; expected an IAM policy");
    }
    // A file's name must not make its policy pass for one of iamend's grants, which are set aside.
    String name = fileName.startsWith(NamedPolicy.GRANT_PREFIX) ? "./" + fileName : fileName;
    if (text.strip().startsWith("%")) {
      return List.of(new NamedPolicy(name, Origin.FILE, PolicyJson.parse(text)));
    }
    JsonNode root = Json.parse(text);
    if (!root.path("policies").isArray()) {
      return List.of(policy(root, name));
    }
    List<NamedPolicy> policies = new ArrayList<>();
    for (JsonNode document : root.path("policies")) {
      policies.add(policy(document, name + "#" + (policies.size() + 1)));
    }
    return policies;
  }

  private static NamedPolicy policy(JsonNode root, String fallbackName) {
    if (root.path("Policy").has("DefaultVersionId")) {
      throw new InputException(
          "this is get-policy's output, which holds no statements; use"
              + " aws iam get-policy-version --policy-arn ARN --version-id VERSION");
    }
    JsonNode holder = root.has("PolicyVersion") ? root.path("PolicyVersion") : root;
    JsonNode body =
        holder.has("PolicyDocument")
            ? holder.path("PolicyDocument")
            : holder.has("Document") ? holder.path("Document") : holder;
    PolicyDocument document =
        body.isTextual() ? PolicyJson.parse(body.asText()) : PolicyJson.read(body);
    String name = Json.text(root, "PolicyName");
    return new NamedPolicy(name == null ? fallbackName : name, Origin.FILE, document);
  }
}
