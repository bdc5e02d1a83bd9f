package io.iamend.denial;

import io.iamend.text.Internal;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the details that an error's words hold, in a log or in a record. */
@Internal
public final class ErrorText {
  /** The link comes first, so it can survive a cut that takes the end of the message. */
  private static final Pattern AUTHORIZATION_ID =
      Pattern.compile(
          "/authorization-details/([A-Za-z0-9]{1,128}+) "
              + "|authorization id: ?([A-Za-z0-9]{1,128}+)(?!…|\\.\\.\\.)");

  /** kube2iam gives a pod with no role the node's, in a session that begins with a hash. */
  private static final Pattern INSTANCE_SESSION =
      Pattern.compile(
          "assumed-role/(?:[^/]{0,128}+/ ?[<\\[{]?(?:i-|(?i:ec2|instance)[-_ ]?(?:id|instance))"
              + "|[^/\\s]{0,64}?(?:NodeInstanceRole"
              + "|(?i:worker|node)[^/\\s]{0,64}+/[0-9a-f]{8}-))");

  /** It reads the names as written, since a report often has its account blanked out. */
  private static final Pattern ASSUMES_ITSELF =
      Pattern.compile(
          "sts::([^:]{0,64}+):assumed-role/([^/\\s]{1,64}+)/\\S*+ is not authorized to perform:?"
              + " sts:AssumeRole on resource: \"?arn:[^:]++:iam::\\1:role/(?:\\S{1,512}/)?\\2(?![\\w+=@/-]|\\.\\w)");

  private ErrorText() {}

  /** The details of one error of {@code program}, which is null where it is not known. */
  public static Details detailsOf(String error, @Nullable String program) {
    Set<Symptom> symptoms = new HashSet<>(Symptom.in(error));
    if (showsInstanceSession(error)) {
      symptoms.add(Symptom.INSTANCE_SESSION);
    }
    if (error.contains("sts:AssumeRole ") && ASSUMES_ITSELF.matcher(error).find()) {
      symptoms.add(Symptom.ASSUMES_ITSELF);
    }
    return new Details(authorizationId(error), program, symptoms, null, null);
  }

  /** Whether the text has the ARN of an instance's session, even with parts of it blanked out. */
  public static boolean showsInstanceSession(String text) {
    return INSTANCE_SESSION.matcher(text).find();
  }

  private static @Nullable String authorizationId(String error) {
    Matcher id = AUTHORIZATION_ID.matcher(error);
    if (!error.contains("authorization") || !id.find()) {
      return null;
    }
    return id.group(1) == null ? id.group(2) : id.group(1);
  }
}
