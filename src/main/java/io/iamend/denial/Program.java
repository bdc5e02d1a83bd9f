package io.iamend.denial;

import io.iamend.policy.Glob;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A program that calls AWS for a cluster, and how its errors are recognised.
 *
 * @param profile the catalog profile that it runs under; null if only kops publishes a policy for
 *     it
 * @param kopsProfile the profile of the role that kops creates for it, where that differs
 * @param logMarks lower-case phrases of its logs. In {@code a & b}, both parts must be present
 * @param callerNames lower-case parts of the names that people give its role or its sessions
 * @param firstCalls actions at which it fails first when it has no policy at all
 * @param laterCalls action patterns that it reaches only after other calls have succeeded
 * @param taggedCalls actions that its guide advises to limit by a tag, though its policy does not
 * @param callPhrases lower-case phrases of its errors that one action alone leads to, with that
 *     action
 */
@Internal
public record Program(
    @Nullable String profile,
    @Nullable String kopsProfile,
    String name,
    RunsOn runsOn,
    List<String> logMarks,
    List<String> callerNames,
    List<String> firstCalls,
    List<String> laterCalls,
    List<String> taggedCalls,
    Map<String, String> callPhrases) {

  /** Whose credentials it normally uses. */
  @Internal
  public enum RunsOn implements Coded {
    /** It should have a role of its own, so an instance's role is the wrong identity. */
    POD,
    INSTANCE,
    ANYWHERE
  }

  /**
   * Whether it makes this call only after others have succeeded. Its role must then hold some
   * version of its policy, even if that role is a node's.
   */
  public boolean isLaterCall(@Nullable String action) {
    return action != null && laterCalls.stream().anyMatch(call -> Glob.coversAction(call, action));
  }

  /** The action of the last of its phrases in the text, which is the innermost failure. */
  public @Nullable String callBehind(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return callPhrases.keySet().stream()
        .filter(lower::contains)
        .max(Comparator.comparingInt(lower::lastIndexOf))
        .map(callPhrases::get)
        .orElse(null);
  }
}
