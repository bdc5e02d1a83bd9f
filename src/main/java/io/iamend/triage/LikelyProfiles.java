package io.iamend.triage;

import io.iamend.catalog.Profile;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.denial.ProgramHint;
import io.iamend.policy.PrincipalArn;
import java.util.Comparator;
import java.util.List;

/** Orders the profiles that hold an action by how well each fits the caller, for {@code --as}. */
final class LikelyProfiles {
  private LikelyProfiles() {}

  static List<String> ranked(List<String> holders, Denial denial) {
    boolean kops = ProgramHint.showsKops(denial.caller() + " " + denial.occurrence().message());
    return holders.stream()
        .sorted(
            Comparator.comparing((String name) -> !name.equals(denial.details().program()))
                .thenComparing(name -> !fitsKindOfCaller(name, denial))
                .thenComparing(name -> name.startsWith("kops/") != kops)
                .thenComparing(name -> !name.startsWith("addon/")))
        .toList();
  }

  private static boolean fitsKindOfCaller(String profile, Denial denial) {
    if (DeniedCall.isInstanceSession(denial)) {
      return DeniedCall.isInstanceProfile(profile);
    }
    if (!(denial.caller() instanceof Caller.Iam caller)) {
      return true;
    }
    boolean ofAPerson = profile.equals(Profile.KOPS_OPERATOR);
    if (caller.arn().kind() == PrincipalArn.Kind.USER || caller.arn().isManagedByAws()) {
      return ofAPerson || profile.equals("capa/controllers");
    }
    return !ofAPerson && !DeniedCall.isInstanceProfile(profile);
  }
}
