package io.iamend.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.Statement.Effect;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A role's trust policy, which says who may assume the role. iamend reads it and never edits it.
 */
@Internal
public record TrustPolicy(List<Entry> entries) {
  public static final String POD_IDENTITY_SERVICE = "pods.eks.amazonaws.com";

  /**
   * One statement of a trust policy. Each list of principals holds {@code *} if the statement names
   * everyone.
   *
   * @param statement its effect, actions and conditions, on the resource {@code *}
   */
  public record Entry(
      List<String> aws, List<String> services, List<String> federated, Statement statement) {
    public Entry {
      aws = List.copyOf(aws);
      services = List.copyOf(services);
      federated = List.copyOf(federated);
    }
  }

  public TrustPolicy {
    entries = List.copyOf(entries);
  }

  /** Reads a document as it is written, or URL-encoded as IAM returns it. */
  public static TrustPolicy parse(String text) {
    String json = text.strip();
    try {
      return read(
          Json.parse(
              json.startsWith("%") ? URLDecoder.decode(json.replace("+", "%2B"), UTF_8) : json));
    } catch (IllegalArgumentException e) {
      throw new InputException("the trust policy's URL encoding is broken: " + e.getMessage(), e);
    }
  }

  /** Reads a document, or a JSON string that holds one. */
  public static TrustPolicy read(JsonNode document) {
    if (document.isTextual()) {
      return parse(document.asText());
    }
    JsonNode statements = document.path("Statement");
    List<Entry> entries = new ArrayList<>();
    for (JsonNode statement : statements.isObject() ? List.of(statements) : statements) {
      if (!(statement instanceof ObjectNode object)) {
        throw new InputException("a trust policy's statement must be an object");
      }
      ObjectNode rest = object.deepCopy().put("Resource", "*");
      rest.remove(List.of("Principal", "NotPrincipal"));
      JsonNode principal = statement.path("Principal");
      entries.add(
          new Entry(
              principals(principal, "AWS"),
              principals(principal, "Service"),
              principals(principal, "Federated"),
              PolicyJson.readStatement(rest)));
    }
    return new TrustPolicy(entries);
  }

  public List<Entry> allows() {
    return entries.stream().filter(entry -> entry.statement().effect() == Effect.ALLOW).toList();
  }

  /** Whether some Allow names this AWS service, such as {@code ec2.amazonaws.com}. */
  public boolean trustsService(String service) {
    return allows().stream().anyMatch(entry -> entry.services().contains(service));
  }

  /** The ARNs of the identity providers that its Allows name. */
  public List<String> providers() {
    return allows().stream().flatMap(entry -> entry.federated().stream()).distinct().toList();
  }

  /** The service accounts that its Allows name, by a token's subject or by Pod Identity's tags. */
  public List<ServiceAccount> serviceAccounts() {
    List<ServiceAccount> named = new ArrayList<>();
    for (Entry entry : allows()) {
      for (String subject : required(entry, ":sub")) {
        ServiceAccount.ofSubject(subject).ifPresent(named::add);
      }
      List<String> namespaces = required(entry, "aws:requesttag/kubernetes-namespace");
      for (String name : required(entry, "aws:requesttag/kubernetes-service-account")) {
        for (String namespace : namespaces.isEmpty() ? List.of("*") : namespaces) {
          named.add(new ServiceAccount(namespace, name));
        }
      }
    }
    return named.stream().distinct().toList();
  }

  private static List<String> required(Entry entry, String keyEnding) {
    return entry.statement().conditions().stream()
        .filter(test -> test.operator().contains("String") && !test.operator().contains("Not"))
        .filter(test -> test.key().toLowerCase(Locale.ROOT).endsWith(keyEnding))
        .flatMap(test -> test.values().stream())
        .toList();
  }

  private static List<String> principals(JsonNode principal, String kind) {
    return Json.strings(principal.isTextual() ? principal : principal.path(kind));
  }
}
