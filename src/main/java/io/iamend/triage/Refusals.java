package io.iamend.triage;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.PrincipalEntry;
import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Shell;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The wording for denials that the catalog does not support, or whose caller it does not know. */
final class Refusals {
  private static final int LISTED = 6;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([a-z-]+)}}");

  private Refusals() {}

  static Refusal actionNotInProfile(
      RecognisedPrincipal principal, String action, List<String> holders) {
    String profile = principal.profile().name();
    return new Refusal(
        Verdict.UNEXPECTED,
        Reason.ACTION_NOT_IN_PROFILE,
        "No known release gives %s %s. %s".formatted(profile, action, whoHolds(holders)),
        "Find what made the call.");
  }

  static Refusal resourceNotInProfile(
      RecognisedPrincipal principal, String action, List<Permission> forms, PatchVariables values) {
    Release release = principal.releaseFor(action);
    List<Permission> current =
        forms.stream()
            .filter(
                form ->
                    release == null
                        ? form.provenance().droppedIn() == null
                        : form.provenance().includes(release))
            .toList();
    Stream<String> resources =
        (current.isEmpty() ? forms : current)
            .stream()
                .flatMap(form -> form.partlyBound(values.trusted()).resources().stream())
                .map(Refusals::withoutPlaceholders);
    return new Refusal(
        Verdict.UNEXPECTED,
        Reason.RESOURCE_NOT_IN_PROFILE,
        "%s holds %s, but not on this resource. It is limited to %s."
            .formatted(principal.profile().name(), action, list(resources)),
        "Find what asked for this resource.");
  }

  static Refusal outsideConditions(
      RecognisedPrincipal principal, String action, List<Permission> forms, PatchVariables values) {
    Stream<String> conditions =
        forms.stream()
            .flatMap(form -> form.partlyBound(values.all()).conditions().stream())
            .map(condition -> withoutPlaceholders(condition.toString()));
    return new Refusal(
        Verdict.UNEXPECTED,
        Reason.OUTSIDE_CONDITIONS,
        "%s holds %s only under conditions that this request does not meet: %s."
            .formatted(principal.profile().name(), action, list(conditions)),
        "Fix the request, such as the tags or the cluster name that the controller is given.");
  }

  static Refusal featureNotEnabled(
      RecognisedPrincipal principal, String action, List<Permission> forms) {
    return new Refusal(
        Verdict.UNEXPECTED,
        Reason.FEATURE_NOT_ENABLED,
        "%s gets %s on this resource only with a feature that is not declared for it: %s."
            .formatted(
                principal.profile().name(),
                action,
                list(forms.stream().flatMap(form -> form.features().stream()))),
        "If the cluster uses that feature, add it to the principal's `features` in the"
            + " configuration. Otherwise find what made the call.");
  }

  static Refusal dropped(RecognisedPrincipal principal, String action, List<Permission> forms) {
    Release droppedIn =
        forms.stream()
            .flatMap(form -> Stream.ofNullable(form.provenance().droppedIn()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return new Refusal(
        Verdict.UNEXPECTED,
        Reason.DROPPED_BY_RELEASE,
        "Upstream took %s from %s by %s, and the principal is declared at %s."
            .formatted(action, principal.profile().name(), droppedIn, principal.release()),
        "Find what made the call: perhaps a component left from before the upgrade. If the cluster"
            + " runs an older release, correct `release` in the configuration.");
  }

  static Refusal valueUnknown(String action, List<Variable> missing, Denial denial) {
    String keys =
        list(missing.stream().map(variable -> "`" + PrincipalEntry.keyFor(variable) + "`"));
    return new Refusal(
        Verdict.INCOMPLETE,
        Reason.VALUE_UNKNOWN,
        "The catalog has %s for this principal, but limits it by a value that is not known: %s."
            .formatted(action, keys),
        "Declare it for the principal in the configuration (`iamend init` drafts one) and pass"
            + " --config. Or find the whole record: "
            + Lookups.best(denial));
  }

  static Refusal unknownPrincipal(PrincipalArn arn, List<String> holders) {
    return new Refusal(
        Verdict.UNKNOWN_PRINCIPAL,
        Reason.UNRECOGNISED_PRINCIPAL,
        "Nothing marks this %s as a cluster's or an add-on's. %s"
            .formatted(arn.kind().code(), whoHolds(holders)),
        holders.isEmpty()
            ? "If the need is real, whoever owns the principal must grant it."
            : "If it is one of those, list it under `principals` in the configuration, or run"
                + " `iamend explain` again with `--as %s`.".formatted(Shell.quote(holders.get(0))));
  }

  static Refusal notARoleOrUser(Caller.Other caller) {
    return new Refusal(
        Verdict.UNKNOWN_PRINCIPAL,
        Reason.NOT_A_ROLE_OR_USER,
        "The caller (%s) is not a role or user of this account, so there is nothing to patch."
            .formatted(caller.type()),
        "Look at the resource's own policy, or at the policy that the caller's session came with.");
  }

  static Refusal principalUnknown(Denial denial, List<String> holders) {
    String again =
        holders.isEmpty()
            ? ""
            : "If you know the caller, run again with `--as %s`. "
                .formatted(Shell.quote(holders.get(0)));
    return new Refusal(
        Verdict.INCOMPLETE,
        Reason.PRINCIPAL_UNKNOWN,
        "The text does not say who was denied. " + whoHolds(holders),
        again + "To find out: " + Lookups.best(denial));
  }

  static Refusal actionUnknown(Denial denial) {
    return new Refusal(
        Verdict.INCOMPLETE,
        Reason.ACTION_UNKNOWN,
        "The text shows a denial, but not which action was denied.",
        "To find out: " + Lookups.best(denial));
  }

  /** Shows a value that is not known as CLUSTER, where the catalog has its placeholder. */
  private static String withoutPlaceholders(String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(name -> name.group(1).toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  private static String whoHolds(List<String> holders) {
    return holders.isEmpty()
        ? "No profile holds the action."
        : "The action is held by " + list(holders.stream()) + ".";
  }

  static String list(Stream<String> items) {
    List<String> distinct = items.distinct().toList();
    String more = distinct.size() > LISTED ? " and " + (distinct.size() - LISTED) + " more" : "";
    return distinct.stream().limit(LISTED).collect(Collectors.joining(", ")) + more;
  }
}
