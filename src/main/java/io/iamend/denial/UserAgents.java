package io.iamend.denial;

import io.iamend.catalog.AddOn;
import io.iamend.catalog.Profile;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guesses the program behind a CloudTrail record from its user agent, which any caller can set. */
final class UserAgents {
  private static final Pattern KOPS = Pattern.compile("(?:^|[ \\[/])kops(?:[/# \\]]|$)");
  private static final Pattern CLUSTER_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,252}");

  private UserAgents() {}

  /**
   * The program that the user agent names, or else the one that the caller is named for.
   *
   * @param callerArn the ARN as the record gives it, with the session's name
   */
  static Optional<ProgramHint> hint(
      String userAgent, String callerArn, Caller caller, RequestContext context) {
    boolean tagged = taggedCluster(context) != null;
    boolean kops = tagged || ProgramHint.showsKops(callerArn);
    if (userAgent.contains("aws.cluster.x-k8s.io")) {
      return hint("capa/controllers", "the user agent is that of CAPA's controllers", false);
    }
    AddOn.Hint addOn = AddOn.byUserAgent(userAgent).orElse(null);
    if (addOn != null) {
      String release = addOn.release() == null ? "" : ", release " + addOn.release();
      String evidence = "the user agent is that of " + addOn.addOn().title() + release;
      return hint(addOn.addOn().profile(), evidence, kops);
    }
    if (KOPS.matcher(userAgent).find()) {
      return hint(Profile.KOPS_OPERATOR, "the user agent names kops", true);
    }
    // The kops CLI sends the Go SDK's plain user agent unless AWS_SDK_UA_APP_ID is set.
    if (tagged && isGoProgramOfAPerson(userAgent, caller)) {
      String evidence = "a Go program set the tag that kops puts on a cluster's resources";
      return hint(Profile.KOPS_OPERATOR, evidence, true);
    }
    return ProgramHint.byCallerName(callerArn, kops);
  }

  static Hints hints(
      ProgramHint hint, Caller caller, @Nullable String action, RequestContext context) {
    boolean onInstance =
        caller instanceof Caller.Iam iam
            && iam.credentials() == Caller.Credentials.INSTANCE_PROFILE;
    String profile = hint.profileFor(onInstance, action);
    if (profile == null) {
      return Hints.NONE;
    }
    return new Hints(
        profile, hint.underKops() ? taggedCluster(context) : null, hint.evidence(), false);
  }

  private static Optional<ProgramHint> hint(String profile, String evidence, boolean kops) {
    return Programs.ofProfile(profile).map(program -> new ProgramHint(program, evidence, kops));
  }

  private static boolean isGoProgramOfAPerson(String userAgent, Caller caller) {
    boolean person =
        userAgent.contains("darwin")
            || userAgent.contains("windows")
            || (caller instanceof Caller.Iam iam && iam.arn().kind() == PrincipalArn.Kind.USER);
    return person && userAgent.contains("aws-sdk-go") && !userAgent.contains("Terraform");
  }

  private static @Nullable String taggedCluster(RequestContext context) {
    return context.lookup("aws:RequestTag/KubernetesCluster").orElse(List.of()).stream()
        .filter(name -> CLUSTER_NAME.matcher(name).matches())
        .findFirst()
        .orElse(null);
  }
}
