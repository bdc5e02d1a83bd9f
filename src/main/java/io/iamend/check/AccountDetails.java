package io.iamend.check;

import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.util.List;
import java.util.Optional;

/** Picks the principal to check out of an account's saved details. */
record AccountDetails(SavedAccount account, PolicySources wanted) {
  Holdings holdings() {
    PrincipalArn named = wanted.principal();
    SavedAccount.Principal found = account.read(named == null ? recognised() : named(named));
    return Holdings.of(found.iam(), wanted.catalog(), wanted.profile())
        .noting(
            found.absent().stream()
                .map("The file lacks %s, so it was not counted; save without --filter."::formatted)
                .toList());
  }

  private PrincipalArn named(PrincipalArn principal) {
    List<PrincipalArn> all = account.principals();
    // A session's ARN drops the role's path, so people often give one without it.
    for (PrincipalArn arn : all) {
      if (arn.uniqueName().equals(principal.uniqueName())) {
        return arn;
      }
    }
    String suggestion =
        Spelling.nearest(principal.name(), all.stream().map(PrincipalArn::name).toList())
            .flatMap(name -> all.stream().filter(arn -> arn.name().equals(name)).findFirst())
            .map(arn -> "; did you mean " + arn + "?")
            .orElse("");
    throw new InputException("has no " + principal + suggestion);
  }

  private PrincipalArn recognised() {
    List<PrincipalArn> candidates = account.principals().stream().filter(this::fits).toList();
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    String cluster = wanted.cluster();
    String sought = wanted.profile() + (cluster == null ? "" : " of " + cluster);
    throw new InputException(
        candidates.isEmpty()
            ? "no role or user in it is recognised as " + sought + "; name one with --principal"
            : "several principals are %s; name one with --principal: %s"
                .formatted(
                    sought, String.join(", ", candidates.stream().map(Object::toString).toList())));
  }

  private boolean fits(PrincipalArn arn) {
    String cluster = wanted.cluster();
    return Recognizer.recognize(wanted.catalog(), arn.name(), account.outline(arn))
        .filter(found -> found.profile().equals(wanted.profile()))
        .map(found -> found.bindings().get(Variable.CLUSTER))
        .filter(own -> cluster == null || own.isEmpty() || own.equals(Optional.of(cluster)))
        .isPresent();
  }
}
