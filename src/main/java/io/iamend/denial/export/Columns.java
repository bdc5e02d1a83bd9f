package io.iamend.denial.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.DenialMessage;
import io.iamend.policy.Arn;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebuilds a CloudTrail record from a table's row, however the table spells its columns. */
final class Columns {
  private static final List<String> TEXT_FIELDS =
      List.of(
          "eventTime",
          "eventSource",
          "eventName",
          "awsRegion",
          "userAgent",
          "errorCode",
          "errorMessage",
          "requestParameters",
          "responseElements",
          "eventID",
          "recipientAccountId");

  private static final int LONGEST_NAME = 100;

  /** Only at the message's start, since a resource's name can hold the same words. */
  private static final Pattern CALLER_IN_MESSAGE =
      Pattern.compile(
          "(?:You are not authorized to perform this operation\\. )?"
              + "User: (arn:\\S++) is not authorized");

  private Columns() {}

  /** "Event name", "eventName" and "event_name" are all {@code eventname}. */
  static String key(String column) {
    var key = new StringBuilder();
    for (char c : column.toLowerCase(Locale.ROOT).toCharArray()) {
      if (c >= 'a' && c <= 'z') {
        key.append(c);
      }
    }
    return key.toString();
  }

  /** Whether a row of cells, as keys, names a table of CloudTrail's events. */
  static boolean areCloudTrails(List<String> columns) {
    return TEXT_FIELDS.stream().map(Columns::key).filter(columns::contains).count() >= 2
        && Stream.of("eventname", "eventsource", "eventtime").anyMatch(columns::contains)
        && columns.stream().allMatch(name -> name.length() <= LONGEST_NAME);
  }

  /**
   * The column that a table needs before its rows name an action; an error message can stand in.
   */
  static @Nullable String lackingToTellTheCall(List<String> columns) {
    if (columns.contains("errormessage") || columns.contains("message")) {
      return null;
    }
    if (!columns.contains("eventname")) {
      return "event name";
    }
    return columns.contains("eventsource") ? null : "event source";
  }

  static boolean mayBeDenial(Map<String, String> row) {
    return !cell(row, "errorcode").isEmpty() || cell(row, "responseelements").contains("ode\"");
  }

  /** For Athena's results as JSON, whose keys are in lower case. */
  static JsonNode toRecord(JsonNode row) {
    Map<String, String> cells = new HashMap<>();
    for (Map.Entry<String, JsonNode> cell : row.properties()) {
      JsonNode value = cell.getValue();
      cells.put(
          key(cell.getKey()), value.isContainerNode() ? Json.compact(value) : value.asText(""));
    }
    return toRecord(cells);
  }

  static JsonNode toRecord(Map<String, String> row) {
    ObjectNode record = Json.object();
    for (String field : TEXT_FIELDS) {
      record.put(field, cell(row, key(field)));
    }

    record.put("errorCode", respelled(cell(row, "errorcode")));
    JsonNode identity = identity(row);
    // A row that names its caller in full needs no account column.
    if (!identity.path("arn").asText().startsWith("arn:")
        || cell(row, "recipientaccountid").matches("\\d*")) {
      record.put("recipientAccountId", SpreadsheetCells.account(cell(row, "recipientaccountid")));
    }
    if (cell(row, "eventname").isEmpty() || cell(row, "eventsource").isEmpty()) {
      nameCallByMessage(record);
    }
    record.set("userIdentity", identity);
    var resources = record.putArray("resources");
    for (JsonNode resource : AthenaStructParser.parse(cell(row, "resources"))) {
      JsonNode arn = resource.has("arn") ? resource.path("arn") : resource.path("resourceName");
      resources.addObject().put("ARN", arn.asText());
    }
    return record;
  }

  /** A query's lower() or someone's typing can change the letters of a denial's code. */
  private static String respelled(String code) {
    String plain = Normalizer.normalize(code, Normalizer.Form.NFKC);
    return Stream.of(
            "AccessDenied",
            "AccessDeniedException",
            "UnauthorizedOperation",
            "Client.UnauthorizedOperation")
        .filter(plain::equalsIgnoreCase)
        .findFirst()
        .orElse(code);
  }

  private static void nameCallByMessage(ObjectNode record) {
    String action = DenialMessage.parse(record.path("errorMessage").asText()).action();
    if (action != null) {
      String[] serviceAndName = action.split(":", 2);
      record.put("eventSource", serviceAndName[0]).put("eventName", serviceAndName[1]);
    }
  }

  private static String cell(Map<String, String> row, String... names) {
    for (String name : names) {
      String text = row.getOrDefault(name, "");
      if (!text.isEmpty() && !text.equalsIgnoreCase("null") && !text.equals("-")) {
        return text;
      }
    }
    return "";
  }

  private static JsonNode identity(Map<String, String> row) {
    String whole = cell(row, "useridentity");
    if (!whole.isEmpty()) {
      JsonNode identity = AthenaStructParser.parse(whole);
      if (!identity.isObject()) {
        throw new InputException("the userIdentity column is neither JSON nor an Athena struct");
      }
      return identity;
    }
    String user = cell(row, "username", "useridentityusername");
    String arn = cell(row, "useridentityarn", "arn", "principalarn", "userarn");
    String issuer = cell(row, "useridentitysessioncontextsessionissuerarn");
    if (arn.isEmpty() && user.startsWith("arn:")) {
      arn = user;
    }
    if (arn.isEmpty()) {
      Matcher named = CALLER_IN_MESSAGE.matcher(cell(row, "errormessage"));
      arn = named.lookingAt() ? named.group(1) : userArn(row, user);
    }
    ObjectNode identity = Json.object().put("arn", arn);
    identity.putObject("sessionContext").putObject("sessionIssuer").put("arn", issuer);
    // The console shows a role's session name as the user name, and never the role.
    boolean session =
        cell(row, "awsaccesskey").startsWith("ASIA") || user.matches("i-\\p{XDigit}+|\\d+");
    String type = cell(row, "useridentitytype");
    String guessed =
        issuer.isEmpty() && !arn.contains(":assumed-role/") ? "IAMUser" : "AssumedRole";
    return identity
        .put("type", type.isEmpty() ? guessed : type)
        .put("userName", session ? "" : user);
  }

  /** Only IAM users and root have long-term keys, so such a key makes the name a user's. */
  private static String userArn(Map<String, String> row, String user) {
    String account = SpreadsheetCells.account(cell(row, "recipientaccountid"));
    if (!cell(row, "awsaccesskey").startsWith("AKIA") || account.isEmpty()) {
      return "";
    }
    String partition = Arn.partitionOf(cell(row, "awsregion"));
    return new Arn(partition, "iam", "", account, user.equals("root") ? user : "user/" + user)
        .toString();
  }
}
