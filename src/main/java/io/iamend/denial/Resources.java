package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.Arn;
import io.iamend.text.Json;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the ways in which messages and records name a resource into an ARN. */
final class Resources {
  private static final Pattern WHOLE_ARN =
      Pattern.compile(
          "arn:aws[a-z-]{0,20}:[a-z0-9-]{1,64}:(?:[a-z]{2,4}-[a-z0-9-]{1,30}|\\*)?"
              + ":(?:\\d{12}|aws|\\*)?:.+",
          Pattern.DOTALL);
  private static final Pattern IAM_ENTITY =
      Pattern.compile("(role|user|group|policy|instance profile|instance-profile) (.+)");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w+=,.@/-]{1,1024}");
  private static final Pattern REDACTED = Pattern.compile("\\.\\.\\.|[…<>]|\\*\\*");
  private static final List<String> ARN_PARAMETERS =
      List.of(
          "roleArn",
          "loadBalancerArn",
          "targetGroupArn",
          "listenerArn",
          "resourceArn",
          "topicArn",
          "keyId");

  private final String partition;
  private final String region;
  private final @Nullable String account;

  /** A resource given by name lies in the caller's account. An unknown region becomes {@code *}. */
  Resources(Caller caller, @Nullable String region) {
    this.region = Objects.requireNonNullElse(region, "*");
    if (caller instanceof Caller.Iam iam) {
      partition = iam.arn().partition();
      account = iam.arn().account();
    } else {
      partition = Arn.partitionOf(this.region);
      account = null;
    }
  }

  /** The resource at the start of the words that follow "on resource:". */
  @Nullable String fromMessage(String action, String phrase) {
    if (phrase.length() > 2 * Bounds.ARN) {
      return fromMessage(action, phrase.substring(0, 2 * Bounds.ARN));
    }
    String text = phrase.replace("\\\"", "\"").strip();
    if (text.startsWith("\"")) {
      int close = text.indexOf('"', 1);
      return close < 0 ? null : unredacted(whole(text.substring(1, close)));
    }
    Matcher entity = IAM_ENTITY.matcher(text);
    boolean isEntity = entity.matches();
    String word = firstWord(isEntity ? entity.group(2) : text);
    if (REDACTED.matcher(word).find()) {
      return null;
    }
    String name = withoutPunctuation(word);
    if (name.equals("*") || name.startsWith("arn:")) {
      return whole(name);
    }
    if (isEntity) {
      return named("iam", "", entity.group(1).replace(' ', '-') + "/", name);
    }
    return action.startsWith("secretsmanager:") ? secret(name) : null;
  }

  /** The resource that a record lists, or else the one that its request names. */
  @Nullable String fromRecord(String action, JsonNode listed, JsonNode parameters) {
    String service = action.substring(0, action.indexOf(':'));
    boolean onObject = service.equals("s3") && isObjectAction(action);
    for (JsonNode resource : listed) {
      String arn = whole(Json.text(resource, resource.has("ARN") ? "ARN" : "arn"));
      if (arn != null
          && fits(service, arn)
          && (!service.equals("s3") || arn.contains("/") == onObject)) {
        return arn;
      }
    }
    String arn =
        switch (service) {
          case "s3" -> s3(parameters, onObject);
          case "secretsmanager" -> secret(first(parameters, "secretId", "name"));
          case "ssm" -> parameter(action, parameters);
          case "iam" -> iamEntity(action, parameters);
          case "eks" ->
              action.endsWith("Cluster")
                  ? named("eks", region, "cluster/", Json.text(parameters, "name"))
                  : null;
          case "route53" -> hostedZone(Json.text(parameters, "hostedZoneId"));
          default -> null;
        };
    for (int i = 0; arn == null && i < ARN_PARAMETERS.size(); i++) {
      String candidate = whole(Json.text(parameters, ARN_PARAMETERS.get(i)));
      arn = candidate != null && fits(service, candidate) ? candidate : null;
    }
    return arn;
  }

  /** The text if it is {@code *} or a whole ARN of a length that AWS allows. */
  static @Nullable String whole(@Nullable String text) {
    boolean valid =
        text != null
            && text.length() <= Bounds.ARN
            && (text.equals("*") || WHOLE_ARN.matcher(text).matches());
    return valid ? text : null;
  }

  static String withoutPunctuation(String word) {
    int end = word.length();
    while (end > 0 && ".,;:)]}'".indexOf(word.charAt(end - 1)) >= 0) {
      end--;
    }
    return word.substring(0, end);
  }

  private static @Nullable String unredacted(@Nullable String arn) {
    return arn == null || arn.endsWith("...") || arn.endsWith("…") ? null : arn;
  }

  private static String firstWord(String text) {
    int end = 0;
    while (end < text.length() && " \"\\".indexOf(text.charAt(end)) < 0) {
      end++;
    }
    return text.substring(0, end);
  }

  private static boolean fits(String service, String arn) {
    if (service.equals("sts")) {
      // A web identity's record lists its OIDC provider too, and before the role.
      return Arn.parse(arn)
          .filter(
              parsed -> parsed.service().equals("iam") && !parsed.resource().contains("-provider/"))
          .isPresent();
    }
    return Arn.parse(arn).filter(parsed -> parsed.service().equals(service)).isPresent();
  }

  private static boolean isObjectAction(String action) {
    String name = action.toLowerCase(Locale.ROOT);
    return !name.contains("bucket") && (name.contains("object") || name.contains("multipart"));
  }

  private @Nullable String s3(JsonNode parameters, boolean onObject) {
    String bucket = Json.text(parameters, "bucketName");
    String key = Json.text(parameters, "key");
    if (bucket == null || (onObject && key == null)) {
      return null;
    }
    return whole("arn:" + partition + ":s3:::" + bucket + (onObject ? "/" + key : ""));
  }

  /** A secret's real ARN ends in six random characters, which a denial does not reveal. */
  private @Nullable String secret(@Nullable String id) {
    return id != null && id.startsWith("arn:")
        ? whole(id)
        : named("secretsmanager", region, "secret:", id);
  }

  private @Nullable String parameter(String action, JsonNode parameters) {
    JsonNode names = parameters.path("names");
    String name = names.size() == 1 ? names.path(0).asText() : first(parameters, "name", "path");
    if (name == null || !action.contains("Parameter")) {
      return null;
    }
    if (name.startsWith("arn:")) {
      return whole(name);
    }
    String relative = name.startsWith("/") ? name.substring(1) : name;
    // AWS's public parameters belong to no account.
    return relative.startsWith("aws/service/")
        ? whole("arn:" + partition + ":ssm:" + region + "::parameter/" + relative)
        : named("ssm", region, "parameter/", relative);
  }

  private @Nullable String iamEntity(String action, JsonNode parameters) {
    if (action.endsWith("InstanceProfile")) {
      return named("iam", "", "instance-profile/", Json.text(parameters, "instanceProfileName"));
    }
    if (parameters.has("roleName")) {
      return named("iam", "", "role/", Json.text(parameters, "roleName"));
    }
    return parameters.has("userName")
        ? named("iam", "", "user/", Json.text(parameters, "userName"))
        : whole(Json.text(parameters, "policyArn"));
  }

  private @Nullable String hostedZone(@Nullable String id) {
    return id == null
        ? null
        : whole(
            "arn:" + partition + ":route53:::hostedzone/" + id.substring(id.lastIndexOf('/') + 1));
  }

  private @Nullable String named(
      String service, String inRegion, String type, @Nullable String name) {
    if (name == null || account == null || !PLAIN_NAME.matcher(name).matches()) {
      return null;
    }
    return whole(new Arn(partition, service, inRegion, account, type + name).toString());
  }

  private static @Nullable String first(JsonNode parameters, String field, String otherwise) {
    return Json.text(parameters, parameters.has(field) ? field : otherwise);
  }
}
