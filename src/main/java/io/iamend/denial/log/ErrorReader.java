package io.iamend.denial.log;

import io.iamend.denial.Actions;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.denial.DenialMessage;
import io.iamend.denial.Details;
import io.iamend.denial.ErrorText;
import io.iamend.denial.Hints;
import io.iamend.denial.Launches;
import io.iamend.denial.Program;
import io.iamend.denial.ProgramHint;
import io.iamend.denial.Symptom;
import io.iamend.denial.log.DenialMarkers.Kind;
import io.iamend.policy.RequestContext;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one error into a denial: what AWS stated first, and then what the wording implies. */
final class ErrorReader {
  private static final int MESSAGE_KEPT = 1_024;

  /** Real encoded messages run to several hundred characters; a shorter one was cut. */
  private static final int SHORTEST_ENCODED = 200;

  private static final Pattern CALLER_LABEL =
      Pattern.compile("(?i)\\buser:? ?(?=[\"']?arn:)|User: ");
  private static final Pattern LAST_WORD_IS_NAME =
      Pattern.compile("(?:to perform:?|on resource:(?: [a-z]{4,6})?|failure message:) (\\S++)$");

  /** How people blank a name out of a report. */
  private static final Pattern REDACTED =
      Pattern.compile("(?i)redacted|(?<![a-z0-9])x{3,}+(?![a-z0-9])|\\$\\{|\\{\\{|\\[");

  /** An ARN or an action that someone set in Markdown's bold or code. */
  private static final Pattern MARKED_NAME =
      Pattern.compile("(?<=[ :])(\\*\\*|`)([a-z][a-z0-9-]{0,63}:\\S+?)\\1(?=[.,]?(?: |$))");

  private final KnownActions known;

  ErrorReader(KnownActions known) {
    this.known = known;
  }

  Denial read(AwsError error, EntryFacts facts) {
    Kind kind = error.marker().kind();
    DenialMessage stated = DenialMessage.parse(sentence(error));
    String lastWord = error.last() ? lastWord(error.after()) : "";
    String action = error.marker().action() == null ? stated.action() : error.marker().action();
    String resource = stated.resource();
    ImpliedCall implied = ImpliedCall.UNKNOWN;
    List<String> completions = lastWord.equals(action) ? known.cutFrom(lastWord) : List.of();
    if (completions.size() == 1) {
      implied = new ImpliedCall(completions.get(0), null, "the action's name is cut short");
    } else if (action == null || !completions.isEmpty()) {
      implied = ImpliedCalls.of(error, known, facts);
    }
    if (action == null || !completions.isEmpty()) {
      action = implied.action();
      resource = implied.resource();
    }
    boolean cut = facts.unfinished() && lastWord.indexOf('"') < 0 && !lastWord.isEmpty();
    if (resource != null && (cut || REDACTED.matcher(resource).find())) {
      resource = cut && error.after().contains("failure message: " + lastWord) ? resource : null;
    }
    String encoded = stated.encodedMessage();
    if (encoded != null && (cut || encoded.length() < SHORTEST_ENCODED)) {
      encoded = null;
    }
    String message = error.markers() + error.after().substring(error.marker().text().length());
    var caller = new LoggedCaller(stated.caller(), writtenCaller(error));
    ProgramHint program = program(facts, caller);
    Details details =
        ErrorText.detailsOf(error.before() + message, program == null ? null : program.profile());
    boolean podIdentity = details.shows(Symptom.POD_IDENTITY_REFUSED);
    action = podIdentity ? Actions.POD_IDENTITY : action;
    return new Denial(
        stated.caller(),
        action,
        resource,
        podIdentity || details.shows(Symptom.SERVICE_NOT_TRUSTED)
            ? Cause.TRUST_POLICY
            : cause(kind, stated.cause(), action),
        context(error, action, facts),
        stated.blockingPolicy(),
        encoded,
        hints(facts, caller, action, podIdentity ? ImpliedCall.UNKNOWN : implied),
        occurrence(facts, message),
        details);
  }

  private RequestContext context(AwsError error, @Nullable String action, EntryFacts facts) {
    String region = facts.region();
    String service =
        Launches.PASS_ROLE.equals(action)
            ? Launches.passedTo(ImpliedCalls.of(error, known, facts).action(), region)
            : null;
    return service == null
        ? RequestContext.UNKNOWN
        : RequestContext.UNKNOWN.with(Launches.PASSED_TO_SERVICE, service);
  }

  /** A decoded message's denial, with what the entry around it tells. */
  static Denial placed(Denial decoded, EntryFacts facts) {
    var caller = new LoggedCaller(decoded.caller(), "");
    ProgramHint program = program(facts, caller);
    return new Denial(
        decoded.caller(),
        decoded.action(),
        decoded.resource(),
        decoded.cause(),
        decoded.context(),
        decoded.blockingPolicy(),
        null,
        hints(facts, caller, decoded.action(), ImpliedCall.UNKNOWN),
        occurrence(facts, null),
        ErrorText.detailsOf("", program == null ? null : program.profile()));
  }

  /** The error in AWS's own form, without the text before it, which may end another error. */
  private static String sentence(AwsError error) {
    String after = error.after();
    String text = after;
    if (after.startsWith("is not")) {
      text = "User: " + writtenCaller(error) + " " + after;
    } else if (after.startsWith("no ")) {
      // A report often quotes only the sentence's last clause.
      text = "because " + after;
    }
    return MARKED_NAME.matcher(text).replaceAll("$2");
  }

  private static String writtenCaller(AwsError error) {
    if (!error.after().startsWith("is not")) {
      return "";
    }
    String lead = error.lead().stripTrailing();
    int start = lead.lastIndexOf(' ') + 1;
    for (Matcher label = CALLER_LABEL.matcher(lead); label.find(); ) {
      start = label.end();
    }
    return lead.substring(start);
  }

  /** The action, resource or encoded message that the text ends with; otherwise empty. */
  private static String lastWord(String text) {
    Matcher name = LAST_WORD_IS_NAME.matcher(text);
    return name.find() ? name.group(1) : "";
  }

  private static Cause cause(Kind kind, Cause stated, @Nullable String action) {
    if (kind == Kind.BAD_CREDENTIALS || kind == Kind.NO_CREDENTIALS) {
      return Cause.CREDENTIALS;
    }
    if (kind == Kind.SERVICE_REFUSED) {
      return Cause.RESOURCE_POLICY;
    }
    boolean federation = action != null && action.startsWith("sts:AssumeRoleWith");
    return stated == Cause.UNSTATED && federation ? Cause.TRUST_POLICY : stated;
  }

  private static @Nullable ProgramHint program(EntryFacts facts, LoggedCaller caller) {
    Program writer = facts.program();
    return writer == null
        ? ProgramHint.byCallerName(caller.written(), facts.showsKops()).orElse(null)
        : new ProgramHint(writer, "the log reads like that of " + writer.name(), facts.showsKops());
  }

  private static Hints hints(
      EntryFacts facts, LoggedCaller caller, @Nullable String action, ImpliedCall implied) {
    ProgramHint program = program(facts, caller);
    String profile = caller.profileByRedactedName();
    String reason = null;
    if (profile != null) {
      reason = "what is left of the role's name is that of " + profile;
    } else if (program != null) {
      profile = program.profileFor(caller.isInstanceSession(), action);
      reason = profile == null ? null : program.evidence();
    }
    String evidence =
        Stream.of(reason, implied.evidence())
            .filter(Objects::nonNull)
            .collect(Collectors.joining(", and "));
    return new Hints(
        profile, facts.cluster(), evidence.isEmpty() ? null : evidence, implied.action() != null);
  }

  private static Denial.Occurrence occurrence(EntryFacts facts, @Nullable String message) {
    boolean tooLong = message != null && message.length() > MESSAGE_KEPT;
    return new Denial.Occurrence(
        null,
        facts.time(),
        null,
        facts.region(),
        message != null && tooLong ? message.substring(0, MESSAGE_KEPT) + "…" : message);
  }
}
