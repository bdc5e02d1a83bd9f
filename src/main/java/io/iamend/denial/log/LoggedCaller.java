package io.iamend.denial.log;

import io.iamend.catalog.KopsRole;
import io.iamend.denial.Caller;
import io.iamend.denial.ErrorText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A caller with its ARN as the text gives it, which still tells something when parts are redacted.
 *
 * @param written what stands between {@code User:} and {@code is not authorized}; may be empty
 */
record LoggedCaller(Caller caller, String written) {
  private static final Pattern KOPS_ROLE =
      Pattern.compile("role/([a-z-]{1,40}+(?:\\.kube-system\\.sa)?)\\.(?!cluster-api)");

  /** The profile of a kops role whose name has its cluster blanked out. */
  @Nullable String profileByRedactedName() {
    Matcher role = KOPS_ROLE.matcher(written);
    if (!(caller instanceof Caller.Unnamed unnamed) || unnamed.name() != null || !role.find()) {
      return null;
    }
    return KopsRole.ofBase(role.group(1)).map(KopsRole::profile).orElse(null);
  }

  boolean isInstanceSession() {
    return ErrorText.showsInstanceSession(written)
        || (caller instanceof Caller.Iam iam
            && iam.credentials() == Caller.Credentials.INSTANCE_PROFILE);
  }
}
