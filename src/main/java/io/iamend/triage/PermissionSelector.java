package io.iamend.triage;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Release;
import io.iamend.policy.Coverage;
import io.iamend.policy.Evaluator;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import io.iamend.tight.Limits;
import io.iamend.tight.Tightener;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which of the catalog's permissions make the patch for one denied action.
 *
 * <p>The catalog often has several <em>forms</em> of one action, with different resources or
 * conditions, from different releases or features. The caller chooses the denied resource, so an
 * event may pick between forms that stand side by side, but must never steer the choice from a
 * narrow form to a wider one. The selection takes four steps:
 *
 * <ol>
 *   <li>Keep the forms that match the denied resource. Drop a wider variant of another form if
 *       upstream has since narrowed it, only a later release has it, or its feature is off.
 *   <li>Drop those that upstream had removed by the principal's release.
 *   <li>Prefer that release's own forms to a later one's, and enabled features to others.
 *   <li>Take the narrowest that are left, and fill in their variables.
 * </ol>
 *
 * <p>For example, kops 1.8 let nodes read several paths of the state store, and kube-router added
 * {@code pki/private/kube-router/*}. A denial under that path selects that one path. A denial under
 * {@code pki/private/ca/} reaches no form, and is unexpected. On a node declared at 1.28 the
 * kube-router denial is unexpected too, because step 2 drops its form.
 */
final class PermissionSelector {
  private final RecognisedPrincipal principal;
  private final String action;
  private final @Nullable String resource;
  private final RequestContext context;
  private final PatchVariables values;
  private final List<Permission> everyForm;
  private final @Nullable Release release;

  PermissionSelector(
      RecognisedPrincipal principal,
      String action,
      @Nullable String resource,
      RequestContext context,
      PatchVariables values) {
    this.principal = principal;
    this.action = action;
    this.resource = "*".equals(resource) ? null : resource;
    this.context = context;
    this.values = values;
    this.release = principal.releaseFor(action);
    // Upstream's s3:Get* becomes the one action that was denied.
    this.everyForm = principal.profile().forms(action).stream().map(this::forAction).toList();
  }

  CatalogAnswer select() {
    List<Permission> onResource = formsOnResource();
    List<Permission> reachable = keep(onResource, form -> !isUnclaimedWidening(form));
    if (reachable.isEmpty()) {
      List<Permission> optIn =
          keep(onResource, form -> isCurrentOrLater(form) && !principal.enables(form));
      return optIn.isEmpty()
          ? Refusals.resourceNotInProfile(principal, action, everyForm, values)
          : Refusals.featureNotEnabled(principal, action, optIn);
    }
    List<Permission> undropped =
        release == null ? reachable : keep(reachable, f -> !f.provenance().droppedBy(release));
    if (undropped.isEmpty()) {
      return Refusals.dropped(principal, action, reachable);
    }
    List<Permission> chosen = byReleaseAndFeature(undropped);
    if (chosen.isEmpty()) {
      return Refusals.featureNotEnabled(principal, action, undropped);
    }
    return fitToRequest(narrowest(chosen));
  }

  /** Every form that reaches the denied resource, in any release and under any feature. */
  List<Permission> formsOnResource() {
    return keep(everyForm, this::reachesResource);
  }

  /** The earliest release in which upstream grants the action on this resource. */
  Optional<Release> since() {
    return keep(everyForm, form -> !form.provenance().gap() && reachesResource(form)).stream()
        .flatMap(form -> Optional.ofNullable(form.provenance().since()).stream())
        .min(Comparator.naturalOrder());
  }

  private List<Permission> byReleaseAndFeature(List<Permission> forms) {
    List<Permission> own = keep(forms, this::isInOwnRelease);
    // A later release's form may not exceed what the principal's own gives with any feature.
    List<Permission> newest = keep(newest(forms), form -> own.isEmpty() || isWithin(form, own));
    List<Permission> enabled =
        firstNonEmpty(keep(own, principal::enables), keep(newest, principal::enables));
    if (!enabled.isEmpty() || principal.hasClosedFeatureList()) {
      return withoutNeedlessGaps(enabled);
    }
    // No feature is declared, so offer what one of them would bring, not the sum of them all.
    List<Permission> optIn = withoutNeedlessGaps(firstNonEmpty(own, newest));
    String feature =
        narrowest(optIn).stream()
            .min(Comparator.comparing(form -> form.conditions().isEmpty()))
            .orElseThrow()
            .features()
            .get(0);
    return keep(optIn, form -> form.features().contains(feature));
  }

  private CatalogAnswer fitToRequest(List<Permission> forms) {
    PatchVariables found = values;
    List<Permission> fitted = new ArrayList<>();
    for (Permission form : forms) {
      Optional<PatchVariables> matched = matching(form, found);
      if (matched.isPresent()) {
        found = matched.get();
        fitted.add(onlyTheDeniedPath(form, found));
      }
    }
    PatchVariables bound = found;
    List<Permission> passing =
        withoutWiderPassRole(keep(fitted, form -> conditionsCanHold(form, bound)), bound);
    if (passing.isEmpty()) {
      return Refusals.outsideConditions(principal, action, fitted, bound);
    }
    if (principal.entry() == null || !principal.entry().tight()) {
      return new CatalogAnswer.Forms(passing, bound);
    }
    var limits = new Limits(bound.trusted(), null);
    List<Permission> tight =
        passing.stream()
            .flatMap(form -> Tightener.tighten(principal.profile(), form, limits).stream())
            .toList();
    return tight.stream().anyMatch(form -> matching(form, bound).isPresent())
        ? new CatalogAnswer.Forms(tight, bound)
        : Refusals.resourceNotInProfile(principal, action, tight, bound);
  }

  // A call on EC2 or ELB needs several of a statement's resources at once; one on S3 needs one.
  private Permission onlyTheDeniedPath(Permission form, PatchVariables bound) {
    String denied = resource;
    if (denied == null || !action.startsWith("s3:")) {
      return form;
    }
    return form.limitedTo(
        form.resources().stream()
            .filter(path -> bound.matching(path, denied).filter(bound::equals).isPresent())
            .toList(),
        form.conditions());
  }

  // PassRole is judged on one role, so a form that names it outright needs no wider one beside it.
  private List<Permission> withoutWiderPassRole(List<Permission> forms, PatchVariables bound) {
    if (resource == null || !action.equals("iam:PassRole")) {
      return forms;
    }
    List<Permission> sure =
        keep(
            forms,
            form ->
                form.partlyBound(bound.all()).conditions().stream()
                    .allMatch(test -> Evaluator.holds(test, context) == Truth.YES));
    return keep(forms, form -> sure.stream().noneMatch(other -> hasWiderResources(form, other)));
  }

  private boolean conditionsCanHold(Permission form, PatchVariables bound) {
    return form.partlyBound(bound.all()).conditions().stream()
        .filter(condition -> !condition.toString().contains("{{"))
        .noneMatch(condition -> Evaluator.holds(condition, context) == Truth.NO);
  }

  /**
   * Whether the form is a wider variant that the principal has no claim to: one that upstream has
   * since narrowed, that only a later release widened, or that belongs to an undeclared feature.
   */
  private boolean isUnclaimedWidening(Permission form) {
    if (!isCurrentOrLater(form)) {
      return everyForm.stream()
          .anyMatch(other -> isCurrentOrLater(other) && hasWiderResources(form, other));
    }
    if (release != null
        && !isInOwnRelease(form)
        && everyForm.stream()
            .anyMatch(other -> isInOwnRelease(other) && hasWiderResources(form, other))) {
      return true;
    }
    // A form of the principal's own release is weighed only against that release's others.
    Predicate<Permission> isRival =
        isInOwnRelease(form) ? this::isInOwnRelease : this::isCurrentOrLater;
    return !principal.enables(form)
        && everyForm.stream().anyMatch(other -> isRival.test(other) && isWider(form, other));
  }

  private boolean isInOwnRelease(Permission form) {
    return release != null && form.provenance().includes(release);
  }

  private boolean isWithin(Permission form, List<Permission> others) {
    return Coverage.covers(
        others.stream().map(other -> other.partlyBound(values.trusted())).toList(),
        form.partlyBound(values.trusted()));
  }

  /** Whether the principal's release has the form or a later one brings it. */
  private boolean isCurrentOrLater(Permission form) {
    return release == null
        ? form.provenance().droppedIn() == null
        : !form.provenance().droppedBy(release);
  }

  private List<Permission> narrowest(List<Permission> forms) {
    List<Permission> claimed =
        keep(forms, f -> principal.declares(f) || forms.stream().noneMatch(o -> isWider(f, o)));
    return keep(claimed, form -> claimed.stream().noneMatch(other -> isWider(other, form)));
  }

  private boolean hasWiderResources(Permission form, Permission other) {
    return isWider(
        form.limitedTo(form.resources(), List.of()), other.limitedTo(other.resources(), List.of()));
  }

  private boolean isWider(Permission wide, Permission narrow) {
    Statement first = wide.partlyBound(values.trusted());
    Statement second = narrow.partlyBound(values.trusted());
    return Coverage.covers(List.of(first), second) && !Coverage.covers(List.of(second), first);
  }

  private boolean reachesResource(Permission form) {
    return matching(form, values).isPresent();
  }

  private Optional<PatchVariables> matching(Permission form, PatchVariables known) {
    String denied = resource;
    return denied == null
        ? Optional.of(known)
        : form.resources().stream().flatMap(t -> known.matching(t, denied).stream()).findFirst();
  }

  private Permission forAction(Permission form) {
    return new Permission(
        action,
        form.resources(),
        form.conditions(),
        form.features(),
        form.sensitive(),
        form.siblings(),
        form.provenance(),
        form.why(),
        form.phases());
  }

  /** The forms of the last release that had any. */
  private static List<Permission> newest(List<Permission> forms) {
    Comparator<Permission> byEnd =
        Comparator.comparing(
            form -> form.provenance().droppedIn(), Comparator.nullsLast(Comparator.naturalOrder()));
    Permission last = forms.stream().max(byEnd).orElseThrow();
    return keep(forms, form -> byEnd.compare(form, last) == 0);
  }

  private static List<Permission> withoutNeedlessGaps(List<Permission> forms) {
    return firstNonEmpty(keep(forms, form -> !form.provenance().gap()), forms);
  }

  private static List<Permission> firstNonEmpty(List<Permission> first, List<Permission> second) {
    return first.isEmpty() ? second : first;
  }

  private static List<Permission> keep(List<Permission> forms, Predicate<Permission> test) {
    return forms.stream().filter(test).toList();
  }
}
