package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Json;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.utils.BinaryUtils;
import software.amazon.awssdk.utils.Md5Utils;

/** Answers AWS calls from memory, just well enough for {@link Priming}. */
final class OfflineAws {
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

  /** The SDK's own HTTP client, on connections that lead here. */
  SdkHttpClient client() {
    return UrlConnectionHttpClient.create(uri -> new OfflineConnection(this::answer));
  }

  /** {@code target} names a JSON service's operation; the others take a form and answer in XML. */
  private String answer(@Nullable String target, String body) {
    return target == null
        ? xml(body)
        : json(target.substring(target.indexOf('.') + 1), Json.parse(body));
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
      case "SendMessageBatch" -> {
        ArrayNode sent = answer.putArray("Successful");
        for (JsonNode entry : request.path("Entries")) {
          byte[] md5 = Md5Utils.computeMD5Hash(entry.path("MessageBody").asText().getBytes(UTF_8));
          sent.addObject()
              .put("Id", entry.path("Id").asText())
              .put("MD5OfMessageBody", BinaryUtils.toHex(md5));
        }
      }
      default -> {
        // An empty answer is a success.
      }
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
              """
              <Role><Arn>%s</Arn><RoleName>%s</RoleName><RoleId>AROAPRIMING</RoleId>
                <CreateDate>2020-01-01T00:00:00.5Z</CreateDate><RoleLastUsed/>
                <MaxSessionDuration>3600</MaxSessionDuration>
                <Tags><member><Key>Name</Key><Value>priming</Value></member></Tags></Role>
              """
                  .formatted(roleArn, Priming.ROLE);
          case "ListAttachedRolePolicies" -> "<AttachedPolicies/><IsTruncated>false</IsTruncated>";
          case "ListRolePolicies" -> "<PolicyNames><member>own</member></PolicyNames>";
          case "GetRolePolicy" -> "<PolicyDocument>" + POLICY + "</PolicyDocument>";
          case "GetCallerIdentity" -> "<Arn>" + roleArn + "</Arn>";
          default -> "";
        };
    return "<%1$sResponse xmlns=\"priming\"><%1$sResult>%2$s</%1$sResult></%1$sResponse>"
        .formatted(action, result);
  }
}
