package io.iamend.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.remediation.DeliveryFailure;
import io.iamend.remediation.Fence;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the live functions run with, as the notifier tells {@code iamend doctor}. The configuration
 * is inside the deployed jar, so nothing else can say for certain what it is. It holds no secret.
 *
 * @param configurationFault why the configuration does not load; {@code principals} is then empty
 * @param slack null where Slack is off
 * @param shipped null where the stack runs a release that does not report it
 * @param failures the messages and pull requests that could not be delivered
 */
public record SelfReport(
    Fence fence,
    List<Declared> principals,
    @Nullable String configurationFault,
    @Nullable Slack slack,
    @Nullable Shipped shipped,
    List<DeliveryFailure> failures) {
  /** The key, in the notifier's payload, that asks for a report. */
  public static final String REQUEST = "selfReport";

  /** A pattern of principals that an entry or a scope names. */
  public record Declared(String match, @Nullable String stateStore, @Nullable String region) {
    public static List<Declared> in(Configuration configuration) {
      Stream<Declared> entries =
          configuration.principals().stream()
              .map(
                  entry ->
                      new Declared(
                          entry.match(),
                          entry.bindings().get(Variable.STATE_STORE).orElse(null),
                          entry.bindings().get(Variable.REGION).orElse(null)));
      Stream<Declared> scoped =
          configuration.scopes().stream()
              .flatMap(scope -> scope.principals().stream())
              .map(match -> new Declared(match, null, null));
      return Stream.concat(entries, scoped).distinct().toList();
    }
  }

  /** How a trial of the Slack secret went. */
  public record Slack(String outcome, String detail) {}

  /** The version of the deployed code, and the text of the configuration file in its jar. */
  @Internal
  public record Shipped(String version, String configuration) {
    /** Names the configuration in a few characters, whichever line endings it was saved with. */
    public String digest() {
      return Sha256.hex(String.join("\n", configuration.lines().toList())).substring(0, 12);
    }
  }

  public SelfReport {
    principals = List.copyOf(principals);
    failures = List.copyOf(failures);
  }

  public SelfReport(
      Fence fence,
      List<Declared> principals,
      @Nullable String configurationFault,
      @Nullable Slack slack) {
    this(fence, principals, configurationFault, slack, null, List.of());
  }

  /** The version of the code that is running, from its jar's manifest. */
  @Internal
  public static String thisVersion() {
    return Objects.toString(SelfReport.class.getPackage().getImplementationVersion(), "unreleased");
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("configurationFault", configurationFault);
    ObjectNode limits =
        json.putObject("fence")
            .put("account", fence.account())
            .put("organization", fence.organization())
            .put("boundary", fence.boundary());
    limits.set("members", Json.array(fence.members()));
    limits.set("writable", Json.array(fence.writable()));
    ArrayNode declared = json.putArray("principals");
    for (Declared one : principals) {
      declared
          .addObject()
          .put("match", one.match())
          .put("stateStore", one.stateStore())
          .put("region", one.region());
    }
    if (slack != null) {
      json.putObject("slack").put("outcome", slack.outcome()).put("detail", slack.detail());
    }
    json.putArray("failures").addAll(failures.stream().map(DeliveryFailure::toJson).toList());
    if (shipped != null) {
      json.put("version", shipped.version()).put("configuration", shipped.configuration());
    }
    return json;
  }

  public static SelfReport read(JsonNode json) {
    JsonNode limits = json.path("fence");
    if (!limits.isObject() || !json.path("principals").isArray()) {
      throw new InputException("the notifier's answer is not a report");
    }
    JsonNode slack = json.path("slack");
    return new SelfReport(
        new Fence(
            limits.path("account").asText(),
            Set.copyOf(Json.strings(limits.path("members"))),
            limits.path("organization").asBoolean(),
            Json.strings(limits.path("writable")),
            Json.text(limits, "boundary")),
        json.path("principals")
            .valueStream()
            .map(
                one ->
                    new Declared(
                        one.path("match").asText(),
                        Json.text(one, "stateStore"),
                        Json.text(one, "region")))
            .toList(),
        Json.text(json, "configurationFault"),
        slack.isObject()
            ? new Slack(slack.path("outcome").asText(), slack.path("detail").asText())
            : null,
        json.has("version")
            ? new Shipped(json.path("version").asText(), json.path("configuration").asText())
            : null,
        json.path("failures").valueStream().map(DeliveryFailure::read).toList());
  }
}
