package io.iamend.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.Json;

/**
 * One AWS call of a function, as the sandbox's gateway saw it.
 *
 * @param function its logical id
 * @param role the role that signed the call: the function's own, or one that it assumed
 * @param request the JSON body, or the form's fields
 */
public record RecordedCall(
    String function, String role, String service, String operation, JsonNode request) {

  static RecordedCall read(String line) {
    JsonNode node = Json.parse(line);
    return new RecordedCall(
        node.path("function").asText(),
        node.path("role").asText(),
        node.path("service").asText(),
        node.path("operation").asText(),
        node.path("request"));
  }

  /** Such as {@code iam:PutRolePolicy}. */
  public String name() {
    return service + ":" + operation;
  }

  public String field(String name) {
    return request.path(name).asText();
  }
}
