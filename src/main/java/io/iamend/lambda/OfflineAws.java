package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;

/** An HTTP client that answers from memory, just well enough for {@link Priming}. */
final class OfflineAws implements SdkHttpClient {
  private static final Pattern ACTION = Pattern.compile("(?:^|&)Action=(\\w+)");
  private static final String POLICY =
      URLEncoder.encode(
          "{\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"sts:GetCallerIdentity\",\"Resource\":\"*\"}]}",
          UTF_8);

  private final String roleArn;
  private final Map<String, JsonNode> items = new TreeMap<>();

  OfflineAws(String roleArn) {
    this.roleArn = roleArn;
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        String body;
        try (InputStream in = request.contentStreamProvider().orElseThrow().newStream()) {
          body = new String(in.readAllBytes(), UTF_8);
        }
        String answer =
            request
                .httpRequest()
                .firstMatchingHeader("X-Amz-Target")
                .map(target -> json(target.substring(target.indexOf('.') + 1), Json.parse(body)))
                .orElseGet(() -> xml(body));
        return HttpExecuteResponse.builder()
            .response(SdkHttpResponse.builder().statusCode(200).build())
            .responseBody(
                AbortableInputStream.create(new ByteArrayInputStream(answer.getBytes(UTF_8))))
            .build();
      }

      @Override
      public void abort() {
        // There is no connection to close.
      }
    };
  }

  @Override
  public void close() {
    items.clear();
  }

  private String json(String operation, JsonNode request) {
    ObjectNode answer = Json.object();
    switch (operation) {
      case "GetItem" -> answer.set("Item", items.get(address(request.path("Key"))));
      case "BatchGetItem" -> {
        ObjectNode responses = answer.putObject("Responses");
        for (var table : request.path("RequestItems").properties()) {
          ArrayNode found = responses.putArray(table.getKey());
          for (JsonNode key : table.getValue().path("Keys")) {
            Optional.ofNullable(items.get(address(key))).ifPresent(found::add);
          }
        }
      }
      case "Query" -> {
        String partition = request.at("/ExpressionAttributeValues/:pk/S").asText() + " ";
        ArrayNode found = answer.putArray("Items");
        items.entrySet().stream()
            .filter(item -> item.getKey().startsWith(partition))
            .forEach(item -> found.add(item.getValue()));
      }
      case "GetSecretValue" -> answer.put("SecretString", "priming");
      case "TransactWriteItems" -> request.path("TransactItems").forEach(this::write);
      default -> answer.putArray("Successful");
    }
    return Json.compact(answer);
  }

  private void write(JsonNode part) {
    if (part.has("Put")) {
      items.put(address(part.at("/Put/Item")), part.at("/Put/Item"));
    } else if (part.has("Delete")) {
      items.remove(address(part.at("/Delete/Key")));
    }
  }

  private static String address(JsonNode key) {
    return key.at("/pk/S").asText() + " " + key.at("/sk/S").asText();
  }

  private String xml(String form) {
    Matcher match = ACTION.matcher(form);
    String action = match.find() ? match.group(1) : "Unknown";
    String result =
        switch (action) {
          case "GetRole" ->
              "<Role><Arn>%s</Arn><RoleName>%s</RoleName><RoleId>AROAPRIMING</RoleId>%s</Role>"
                  .formatted(
                      roleArn, Priming.ROLE, "<CreateDate>2020-01-01T00:00:00Z</CreateDate>");
          case "ListRolePolicies" -> "<PolicyNames><member>own</member></PolicyNames>";
          case "GetRolePolicy" -> "<PolicyDocument>" + POLICY + "</PolicyDocument>";
          case "GetCallerIdentity" -> "<Arn>" + roleArn + "</Arn>";
          default -> "";
        };
    return "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>".formatted(action, result);
  }
}
