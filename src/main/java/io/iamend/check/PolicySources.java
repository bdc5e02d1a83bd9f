package io.iamend.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.CapaTemplate;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.plan.PolicyFiles;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import io.iamend.text.YamlDocuments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that {@code check} is given, telling their kind from their content.
 *
 * @param principal whose policies they are; it picks one out of an account's
 * @param cluster picks one out of an account's too, where no principal is named
 */
public record PolicySources(
    Catalog catalog, String profile, @Nullable PrincipalArn principal, @Nullable String cluster) {

  /** The policies of all the files together; the file {@code -} is {@code standardInput}. */
  public Holdings read(List<Path> files, InputStream standardInput) {
    Holdings all = Holdings.of(List.of());
    for (Path file : files) {
      boolean piped = file.toString().equals("-");
      String name = piped ? "standard input" : file.toString();
      String text = piped ? read(standardInput) : TextFiles.read(file);
      try {
        all = all.and(parse(text, piped ? name : String.valueOf(file.getFileName())));
      } catch (InputException e) {
        throw e.in(name);
      }
    }
    return principal == null || all.principal() != null
        ? all
        : all.heldBy(principal, Recognizer.recognize(catalog, principal.name(), null), profile);
  }

  private static String read(InputStream in) {
    try {
      return TextFiles.decode(in.readAllBytes());
    } catch (IOException e) {
      throw new InputException("standard input: " + TextFiles.describe(e), e);
    }
  }

  private Holdings parse(String text, String name) {
    String content = text.strip();
    if (content.isEmpty() || content.startsWith("%")) {
      return Holdings.of(PolicyFiles.parse(content, name));
    }
    JsonNode root =
        content.startsWith("{") || content.startsWith("[") ? Json.parse(content) : yaml(text);
    // The AWS CLI's get-template wraps a template, as text where it was YAML.
    JsonNode wrapped = root.path("TemplateBody");
    if (!wrapped.isMissingNode()) {
      return parse(wrapped.isTextual() ? wrapped.asText() : Json.compact(wrapped), name);
    }
    if (root.has("Resources")) {
      return fromTemplate(new CapaTemplate(root));
    }
    if (SavedAccount.describes(root)) {
      return new AccountDetails(new SavedAccount(root), this).holdings();
    }
    if (root.has("apiVersion")) {
      throw new InputException("this is a spec and holds no policies; give it to --from");
    }
    if (root.isValueNode() && !root.asText().startsWith("%") && !root.asText().startsWith("{")) {
      throw new InputException(
          "expected an IAM policy, a CloudFormation template or the output of"
              + " aws iam get-account-authorization-details");
    }
    return Holdings.of(
        PolicyFiles.parse(root.isTextual() ? root.asText() : Json.compact(root), name));
  }

  private static JsonNode yaml(String text) {
    try {
      List<JsonNode> documents =
          YamlDocuments.trees(text).stream().filter(one -> !one.isNull()).toList();
      // A file of specs has its own message, which says where specs go.
      if (documents.size() > 1 && !documents.get(0).has("apiVersion")) {
        throw new InputException(
            "holds %d YAML documents; give each in a file of its own".formatted(documents.size()));
      }
      return documents.isEmpty() ? MissingNode.getInstance() : documents.get(0);
    } catch (YamlDocuments.Invalid e) {
      throw new InputException(
          "neither JSON nor valid YAML at line %d: %s".formatted(e.line(), e.problem()), e);
    }
  }

  private Holdings fromTemplate(CapaTemplate template) {
    Optional<String> role = template.roleName(profile);
    if (role.isEmpty()) {
      List<NamedPolicy> loose = template.definesRoles() ? List.of() : template.allPolicies();
      if (loose.isEmpty()) {
        throw new InputException(
            "the template has no role for %s; clusterawsadm's has those of %s"
                .formatted(profile, "capa/controllers, capa/control-plane and capa/node"));
      }
      return Holdings.of(loose);
    }
    List<NamedPolicy> policies = new ArrayList<>(template.policiesOf(profile));
    List<String> notices = new ArrayList<>();
    for (String arn : template.policiesElsewhere(profile)) {
      AwsManagedPolicies.find(arn)
          .ifPresentOrElse(
              policies::add,
              () ->
                  notices.add(
                      arn + " is attached but not in the template, so it was not counted."));
    }
    Bindings names =
        Recognizer.recognize(catalog, role.get(), null)
            .filter(found -> found.profile().equals(profile))
            .map(Recognition::bindings)
            .orElse(Bindings.NONE);
    return new Holdings(new PrincipalPolicies(policies, null), null, names, notices);
  }
}
