package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.iamend.policy.RequestContext;
import io.iamend.policy.TrustPolicy;
import io.iamend.policy.TrustRequest;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the denial in a CloudTrail record, bare or in its EventBridge envelope. */
public final class CloudTrailRecords {
  private static final Pattern REGION = Pattern.compile("[a-z]{2,4}-[a-z0-9-]{1,30}");
  private static final Pattern ACCOUNT = Pattern.compile("\\d{12}");

  private CloudTrailRecords() {}

  /**
   * The denial, or nothing if the call succeeded or failed for another reason.
   *
   * @throws InputException if this is no CloudTrail record
   */
  public static Optional<Denial> read(JsonNode eventOrRecord) {
    JsonNode record =
        eventOrRecord.has("detail") ? structure(eventOrRecord, "detail") : eventOrRecord;
    if (record.has("insightDetails")) {
      return Optional.empty();
    }
    String source = required(record, "eventSource");
    String operation = required(record, "eventName");
    if (record.path("errorCode").isContainerNode()) {
      throw new InputException("not a CloudTrail record: errorCode is not text");
    }
    RecordError error = RecordError.of(record, structure(record, "responseElements"));
    if (error == null
        || !(error.isDenial() || error.message().contains("not authorized to perform"))) {
      return Optional.empty();
    }
    var occurrence = occurrence(eventOrRecord, record, error);
    JsonNode identity = structure(record, "userIdentity");
    Caller caller = Callers.fromIdentity(identity);
    var message = DenialMessage.parse(error.message(), occurrence.region(), error.isCut());
    // EKS and others pass a denial on under a code of their own, such as InvalidParameterException.
    if (!error.isDenial()
        && (message.action() == null || Callers.differ(message.caller(), caller))) {
      return Optional.empty();
    }
    JsonNode parameters = structure(record, "requestParameters");
    String called = calledAction(source, operation, parameters);
    String action = deniedAction(error, message, called);
    String resource = message.resource();
    var keys = new RecordContext(caller, occurrence.region());
    if (action != null && called != null) {
      // The request names the resources of the operation itself, not of what else it needs.
      if (resource == null && action.equals(called)) {
        resource =
            new Resources(caller, occurrence.region())
                .fromRecord(action, structure(record, "resources"), parameters);
      }
      keys.withRequest(action, called, resource, parameters);
    }
    RequestContext context = keys.toContext();
    ProgramHint program =
        UserAgents.hint(
                record.path("userAgent").asText(), identity.path("arn").asText(), caller, context)
            .orElse(null);
    Details details =
        ErrorText.detailsOf(
            error.code() + " " + error.message(), program == null ? null : program.profile());
    TrustRequest request =
        Actions.POD_IDENTITY.equals(action) && details.shows(Symptom.POD_IDENTITY_REFUSED)
            ? TrustRequests.ofNode(caller, parameters, occurrence.region())
            : TrustRequests.ofSts(identity, parameters, resource);
    return Optional.of(
        new Denial(
            caller,
            action,
            resource,
            cause(error, message, caller, action),
            context,
            message.blockingPolicy(),
            message.encodedMessage(),
            program == null ? Hints.NONE : UserAgents.hints(program, caller, action, context),
            occurrence,
            details.withTrustRequest(request)));
  }

  private static @Nullable String calledAction(
      String source, String operation, JsonNode parameters) {
    String action = Actions.ofOperation(source, operation);
    boolean versioned =
        ("s3:GetObject".equals(action) || "s3:DeleteObject".equals(action))
            && Json.text(parameters, "versionId") != null;
    return versioned ? action + "Version" : action;
  }

  private static @Nullable String deniedAction(
      RecordError error, DenialMessage message, @Nullable String called) {
    String named = message.action();
    if (named != null) {
      return named.equalsIgnoreCase(called) ? called : named;
    }
    if (called != null
        && called.startsWith("autoscaling:")
        && Launches.isTemplateRefusal(error.message())) {
      return Launches.RUN_INSTANCES;
    }
    return ErrorCodes.bare(error.code()).equals(ErrorCodes.NO_SERVICE_LINKED_ROLE)
        ? "iam:CreateServiceLinkedRole"
        : called;
  }

  private static Cause cause(
      RecordError error, DenialMessage message, Caller caller, @Nullable String action) {
    if (ErrorCodes.isBadCredentials(error.code())) {
      // EC2 also answers AuthFailure for an image that its owner has not shared.
      return error.message().startsWith("Not authorized for ")
          ? Cause.RESOURCE_POLICY
          : Cause.CREDENTIALS;
    }
    if (error.code().equals(ErrorCodes.VPC_ENDPOINT)) {
      return Cause.VPC_ENDPOINT_POLICY;
    }
    if (message.cause() != Cause.UNSTATED && message.cause() != Cause.MISSING_ALLOW) {
      return message.cause();
    }
    if (DenialMessage.isFederation(action)
        || isPodIdentityRefusal(error, caller, action)
        || (caller instanceof Caller.Other other
            && (other.type().equals("WebIdentityUser") || other.type().equals("SAMLUser")))) {
      return Cause.TRUST_POLICY;
    }
    // A long resource name can hold a false reason and push the true one past the cut.
    boolean forgeable = error.isCut() && !error.code().endsWith("UnauthorizedOperation");
    return forgeable || !error.isDenial() || Callers.differ(message.caller(), caller)
        ? Cause.UNSTATED
        : message.cause();
  }

  /** EKS reports it to the node that asked, though it is the pod's role that refused EKS. */
  private static boolean isPodIdentityRefusal(
      RecordError error, Caller caller, @Nullable String action) {
    return caller instanceof Caller.Other other
        ? TrustPolicy.POD_IDENTITY_SERVICE.equals(other.name())
        : Actions.POD_IDENTITY.equals(action)
            && Symptom.in(error.message()).contains(Symptom.POD_IDENTITY_REFUSED);
  }

  private static Denial.Occurrence occurrence(JsonNode event, JsonNode record, RecordError error) {
    String account = matching(ACCOUNT, record, "recipientAccountId");
    if (account == null) {
      account = matching(ACCOUNT, event, "account");
    }
    String region = matching(REGION, record, "awsRegion");
    return new Denial.Occurrence(
        Bounds.wholeOrNull(Json.text(record, "eventID"), Bounds.NAME),
        EventTimes.parse(record.path("eventTime").asText()),
        account == null ? matching(ACCOUNT, record.path("userIdentity"), "accountId") : account,
        region == null ? matching(REGION, event, "region") : region,
        Bounds.shorten(error.message().isEmpty() ? error.code() : error.message(), Bounds.MESSAGE));
  }

  private static @Nullable String matching(Pattern form, JsonNode parent, String field) {
    String text = parent.path(field).asText();
    return form.matcher(text).matches() ? text : null;
  }

  private static String required(JsonNode record, String field) {
    if (!record.isObject()) {
      throw new InputException("not a CloudTrail record: expected a JSON object");
    }
    if (!record.path(field).isTextual() || record.path(field).asText().isEmpty()) {
      throw new InputException("not a CloudTrail record: it has no " + field);
    }
    return record.path(field).asText();
  }

  /** A field that holds an object or array, which Athena and some forwarders turn into text. */
  private static JsonNode structure(JsonNode parent, String field) {
    JsonNode value = parent.path(field);
    if (!value.isTextual()) {
      return value;
    }
    try {
      return Json.parse(value.asText());
    } catch (InputException e) {
      return MissingNode.getInstance();
    }
  }
}
