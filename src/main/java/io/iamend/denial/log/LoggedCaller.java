package io.iamend.denial.log;

import io.iamend.denial.Caller;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A caller with its ARN as the text gives it, which still tells something when parts are redacted.
 *
 * @param written what stands between {@code User:} and {@code is not authorized}; may be empty
 */
record LoggedCaller(Caller caller, String written) {
  private static final Pattern INSTANCE_SESSION = Pattern.compile("assumed-role/[^/]*+/i-");
  private static final Pattern KOPS_ROLE =
      Pattern.compile(
          "role/(?:([a-z-]{1,40}?)(?:-sa)?\\.kube-system\\.sa"
              + "|(masters|nodes|apiservers|bastions))\\.(?!cluster-api)");
  private static final Map<String, String> INSTANCE_ROLES =
      Map.of(
          "masters", "kops/control-plane",
          "nodes", "kops/node",
          "apiservers", "kops/apiserver",
          "bastions", "kops/bastion");

  /** The profile of a kops role whose name has its cluster blanked out. */
  @Nullable String profileByRedactedName() {
    Matcher role = KOPS_ROLE.matcher(written);
    if (!(caller instanceof Caller.Unnamed unnamed) || unnamed.name() != null || !role.find()) {
      return null;
    }
    if (role.group(1) == null) {
      return INSTANCE_ROLES.get(role.group(2));
    }
    String addOn = "kops/" + role.group(1);
    return Programs.ALL.stream().anyMatch(one -> one.pod() && one.profile().equals(addOn))
        ? addOn
        : null;
  }

  /**
   * Whether it can be a kops add-on's own role. A pod on an instance's role has fallen back from
   * its own, and an add-on under a role of EKS's is not kops's.
   */
  boolean mayBeAddOn() {
    if (caller instanceof Caller.Iam iam) {
      return iam.credentials() != Caller.Credentials.INSTANCE_PROFILE && !isEks(iam.arn().name());
    }
    String name = caller instanceof Caller.Unnamed unnamed ? unnamed.name() : null;
    return !INSTANCE_SESSION.matcher(written).find() && (name == null || !isEks(name));
  }

  private static boolean isEks(String name) {
    return name.toLowerCase(Locale.ROOT).contains("eks");
  }
}
