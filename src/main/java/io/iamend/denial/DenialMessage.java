package io.iamend.denial;

import io.iamend.policy.RequestContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What AWS's own sentence says: {@code User: P is not authorized to perform: ACTION[ on resource:
 * R][ REASON]}. The fields mean what {@link Denial}'s do.
 */
public record DenialMessage(
    Caller caller,
    @Nullable String action,
    @Nullable String resource,
    Cause cause,
    @Nullable String blockingPolicy,
    @Nullable String encodedMessage) {

  private static final Pattern NAMED_ACTION =
      Pattern.compile(
          "not authorized to perform(?: action)?:? ?[\"'\\\\]{0,4}"
              + "([a-z][a-z0-9-]{0,63}:[a-z][a-z0-9]{0,127}+)(?![\\w*?…]|\\.\\.\\.)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern ON_RESOURCE =
      Pattern.compile(
          "[\"'\\\\]{0,4} on resources?(?:\\(s\\))?(?:: ?| )", Pattern.CASE_INSENSITIVE);
  private static final Pattern ENCODED =
      Pattern.compile("Encoded authorization failure message: ?([\\w-]{8,}+)(?!…|\\.\\.\\.)");
  private static final String AFTER_CALLER = " is not authorized";

  /**
   * Reads one message, which other text may precede or follow. Whatever the text lacks is left
   * unknown. It takes linear time.
   */
  public static DenialMessage parse(String text) {
    return parse(text, null, false);
  }

  /**
   * @param region the call's region, for a resource that the message gives by name
   * @param cut whether the text is known to lack its end
   */
  static DenialMessage parse(String text, @Nullable String region, boolean cut) {
    String message = singleSpaced(text);
    Caller caller = callerIn(message);
    Matcher named = NAMED_ACTION.matcher(message);
    String action = named.find() ? Actions.normalize(named.group(1)) : null;
    StatedReason reason = StatedReason.find(message, action == null ? 0 : named.end());
    String resource = null;
    if (action != null) {
      Matcher on = ON_RESOURCE.matcher(message).region(named.end(), reason.start());
      if (on.lookingAt()) {
        String phrase = message.substring(on.end(), reason.start());
        boolean phraseCut = cut && reason.start() == message.length() && !phrase.contains(". ");
        resource = phraseCut ? null : new Resources(caller, region).fromMessage(action, phrase);
      }
    }
    Matcher encoded = ENCODED.matcher(message);
    boolean hasBlob = encoded.find() && !(cut && encoded.end() == message.length());
    return new DenialMessage(
        caller,
        action,
        resource,
        reason.cause() == Cause.UNSTATED && isFederation(action)
            ? Cause.TRUST_POLICY
            : reason.cause(),
        cut && reason.policy() != null && message.endsWith(reason.policy())
            ? null
            : reason.policy(),
        hasBlob ? Bounds.wholeOrNull(encoded.group(1), Bounds.ENCODED_MESSAGE) : null);
  }

  /** The denial, with no context, hints or occurrence. */
  public Denial toDenial() {
    return new Denial(
        caller,
        action,
        resource,
        cause,
        RequestContext.UNKNOWN,
        blockingPolicy,
        encodedMessage,
        Hints.NONE,
        Denial.Occurrence.UNKNOWN);
  }

  /** These calls carry no AWS identity, so only the role's trust policy decides them. */
  static boolean isFederation(@Nullable String action) {
    return "sts:AssumeRoleWithWebIdentity".equalsIgnoreCase(action)
        || "sts:AssumeRoleWithSAML".equalsIgnoreCase(action);
  }

  private static Caller callerIn(String message) {
    int end = message.indexOf(AFTER_CALLER);
    if (end < 0) {
      return Callers.NOBODY;
    }
    String before = message.substring(Math.max(0, end - Bounds.ARN), end);
    int label = before.lastIndexOf("User: ");
    // A redaction can hold spaces, so the label is a better start than the last space.
    String arn =
        before.substring(label < 0 ? before.lastIndexOf(' ') + 1 : label + "User: ".length());
    arn = arn.replace(" ", "").replace("\"", "").replace("'", "").replace("\\", "");
    return arn.equals("anonymous") ? new Caller.Other("Anonymous", null) : Callers.fromArn(arn);
  }

  private static String singleSpaced(String text) {
    var spaced = new StringBuilder(text.length());
    boolean gap = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isWhitespace(c) || c == '\u00a0') {
        gap = true;
      } else {
        if (gap && !spaced.isEmpty()) {
          spaced.append(' ');
        }
        spaced.append(c);
        gap = false;
      }
    }
    return spaced.toString();
  }
}
