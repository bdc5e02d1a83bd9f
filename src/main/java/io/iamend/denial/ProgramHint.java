package io.iamend.denial;

import io.iamend.text.Internal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A guess at the program behind a denial.
 *
 * @param evidence the reason for the guess, as a clause
 * @param underKops whether the text shows that kops made the cluster
 */
@Internal
public record ProgramHint(Program program, String evidence, boolean underKops) {
  private static final Pattern SIGN_OF_KOPS =
      Pattern.compile(
          "(?i:(?<![a-z])kops(?![a-z]))|\\.k8s\\.local|\\.kube-system\\.sa\\."
              + "|role/(?:masters|nodes|apiservers)\\.(?!cluster-api)");

  public static boolean showsKops(String text) {
    return SIGN_OF_KOPS.matcher(text).find();
  }

  /** A node's role is often named for the add-on that made the node, so its name is no hint. */
  public static Optional<ProgramHint> byCallerName(String arn, boolean underKops) {
    return ErrorText.showsInstanceSession(arn)
        ? Optional.empty()
        : Programs.ofCaller(arn)
            .map(one -> new ProgramHint(one, "the caller is named for " + one.name(), underKops));
  }

  /** The program's profile. kops's own is offered only with a sign of kops. */
  public @Nullable String profile() {
    return underKops && program.kopsProfile() != null ? program.kopsProfile() : program.profile();
  }

  /**
   * The profile that the caller may be patched under. A pod that fell back to its node's role gets
   * none, because the patch would give its permissions to every pod on the node.
   */
  public @Nullable String profileFor(boolean instanceSession, @Nullable String action) {
    boolean fellBack =
        instanceSession && program.runsOn() == Program.RunsOn.POD && !program.isLaterCall(action);
    return fellBack ? null : profile();
  }
}
