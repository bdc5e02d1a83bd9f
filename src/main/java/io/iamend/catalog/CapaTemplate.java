package io.iamend.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.NamedPolicy.Origin;
import io.iamend.policy.PolicyJson;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The CloudFormation template that clusterawsadm prints, read for what each role holds. */
public final class CapaTemplate {
  private final JsonNode resources;

  public CapaTemplate(JsonNode template) {
    this.resources = template.path("Resources");
  }

  /** The name of the profile's role, if the template defines that role. */
  public Optional<String> roleName(String profile) {
    String id = idOf(profile);
    return !resources.has(id)
        ? Optional.empty()
        : Optional.of(resources.path(id).path("Properties").path("RoleName").asText(id));
  }

  /** The policies of the profile's role that the template defines; AWS's own are not among them. */
  public List<NamedPolicy> policiesOf(String profile) {
    String roleId = idOf(profile);
    String roleName = roleName(profile).orElse("");
    JsonNode role = resources.path(roleId).path("Properties");
    List<NamedPolicy> policies = new ArrayList<>();
    for (JsonNode inline : role.path("Policies")) {
      policies.add(read(inline.path("PolicyName").asText(roleId), Origin.INLINE, inline));
    }
    for (var resource : resources.properties()) {
      JsonNode policy = resource.getValue().path("Properties");
      boolean held =
          names(policy.path("Roles"), roleId, roleName)
              || names(role.path("ManagedPolicyArns"), resource.getKey(), resource.getKey());
      if (held && policy.has("PolicyDocument")) {
        String name = policy.path("ManagedPolicyName").asText(resource.getKey());
        policies.add(read(name, Origin.ATTACHED, policy));
      }
    }
    return policies;
  }

  /** The ARNs of the policies that are attached to the profile's role and defined elsewhere. */
  public List<String> policiesElsewhere(String profile) {
    JsonNode role = resources.path(idOf(profile)).path("Properties");
    return Json.strings(role.path("ManagedPolicyArns")).stream()
        .filter(arn -> arn.startsWith("arn:"))
        .toList();
  }

  public boolean definesRoles() {
    return resources.valueStream().anyMatch(r -> r.path("Type").asText().equals("AWS::IAM::Role"));
  }

  /** Every policy that is a resource of its own, whoever holds it. */
  public List<NamedPolicy> allPolicies() {
    return resources.properties().stream()
        .filter(resource -> resource.getValue().path("Type").asText().startsWith("AWS::IAM::"))
        .filter(resource -> resource.getValue().path("Properties").has("PolicyDocument"))
        .map(
            resource ->
                read(resource.getKey(), Origin.FILE, resource.getValue().path("Properties")))
        .toList();
  }

  private static String idOf(String profile) {
    return CapaRole.ofProfile(profile).map(CapaRole::templateId).orElse("");
  }

  // YAML's short form "!Ref X" arrives as the plain text X.
  private static boolean names(JsonNode references, String id, String name) {
    for (JsonNode reference : references) {
      String target = reference.isObject() ? reference.path("Ref").asText() : reference.asText();
      if (!target.isEmpty() && (target.equals(id) || target.equals(name))) {
        return true;
      }
    }
    return false;
  }

  private static NamedPolicy read(String name, Origin origin, JsonNode holder) {
    try {
      return new NamedPolicy(name, origin, PolicyJson.read(holder.path("PolicyDocument")));
    } catch (InputException e) {
      throw e.in("policy " + name);
    }
  }
}
