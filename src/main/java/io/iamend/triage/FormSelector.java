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
 * Chooses among upstream's forms of one grant. An event can pick between forms that stand side by
 * side, and can never steer the choice from a narrow form to a wider one.
 */
final class FormSelector {
  private final Subject subject;
  private final String action;
  private final @Nullable String resource;
  private final RequestContext context;
  private final Values values;
  private final List<Permission> everyForm;

  FormSelector(
      Subject subject,
      String action,
      @Nullable String resource,
      RequestContext context,
      Values values) {
    this.subject = subject;
    this.action = action;
    this.resource = "*".equals(resource) ? null : resource;
    this.context = context;
    this.values = values;
    // Upstream's s3:Get* becomes the one action that was denied.
    this.everyForm = subject.profile().forms(action).stream().map(this::forAction).toList();
  }

  Selection select() {
    List<Permission> onResource = keep(everyForm, this::reachesResource);
    List<Permission> reachable = keep(onResource, form -> !widensAnother(form));
    if (reachable.isEmpty()) {
      List<Permission> optIn = keep(onResource, form -> isLive(form) && !subject.enables(form));
      return optIn.isEmpty()
          ? Refusals.resourceNotInProfile(subject, action, everyForm, values)
          : Refusals.featureNotEnabled(subject, action, optIn);
    }
    Release release = subject.release();
    List<Permission> undropped =
        release == null ? reachable : keep(reachable, f -> !f.provenance().droppedBy(release));
    if (undropped.isEmpty()) {
      return Refusals.dropped(subject, action, reachable);
    }
    List<Permission> chosen = byReleaseAndFeature(undropped);
    if (chosen.isEmpty()) {
      return Refusals.featureNotEnabled(subject, action, undropped);
    }
    return fitToRequest(narrowest(chosen));
  }

  /** The earliest release in which upstream grants the action on this resource. */
  Optional<Release> since() {
    return keep(everyForm, form -> !form.provenance().gap() && reachesResource(form)).stream()
        .flatMap(form -> Optional.ofNullable(form.provenance().since()).stream())
        .min(Comparator.naturalOrder());
  }

  private List<Permission> byReleaseAndFeature(List<Permission> forms) {
    Release release = subject.release();
    List<Permission> own =
        release == null ? List.of() : keep(forms, form -> form.provenance().includes(release));
    List<Permission> newest = newest(forms);
    List<Permission> enabled =
        firstNonEmpty(keep(own, subject::enables), keep(newest, subject::enables));
    if (!enabled.isEmpty() || subject.hasClosedFeatureList()) {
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

  private Selection fitToRequest(List<Permission> forms) {
    Values found = values;
    List<Permission> fitted = new ArrayList<>();
    for (Permission form : forms) {
      Optional<Values> matched = matching(form, found);
      if (matched.isPresent()) {
        found = matched.get();
        fitted.add(onlyTheDeniedPath(form, found));
      }
    }
    Values bound = found;
    List<Permission> passing =
        withoutNeedlessReach(keep(fitted, form -> conditionsCanHold(form, bound)), bound);
    if (passing.isEmpty()) {
      return Refusals.outsideConditions(subject, action, fitted, bound);
    }
    if (subject.entry() == null || !subject.entry().tight()) {
      return new Selection.Forms(passing, bound);
    }
    var limits = new Limits(bound.trusted(), null);
    List<Permission> tight =
        passing.stream()
            .flatMap(form -> Tightener.tighten(subject.profile(), form, limits).stream())
            .toList();
    return tight.stream().anyMatch(form -> matching(form, bound).isPresent())
        ? new Selection.Forms(tight, bound)
        : Refusals.resourceNotInProfile(subject, action, tight, bound);
  }

  // A call on EC2 or ELB needs several of a statement's resources at once; one on S3 needs one.
  private Permission onlyTheDeniedPath(Permission form, Values bound) {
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
  private List<Permission> withoutNeedlessReach(List<Permission> forms, Values bound) {
    if (resource == null || !action.equals("iam:PassRole")) {
      return forms;
    }
    List<Permission> sure =
        keep(
            forms,
            form ->
                form.partlyBound(bound.all()).conditions().stream()
                    .allMatch(test -> Evaluator.holds(test, context) == Truth.YES));
    return keep(forms, form -> sure.stream().noneMatch(other -> reachesFurther(form, other)));
  }

  private boolean conditionsCanHold(Permission form, Values bound) {
    return form.partlyBound(bound.all()).conditions().stream()
        .filter(condition -> !condition.toString().contains("{{"))
        .noneMatch(condition -> Evaluator.holds(condition, context) == Truth.NO);
  }

  /**
   * Whether the form is a wider variant that the principal has no claim to: one that upstream has
   * since narrowed, or that belongs to a feature which is not declared.
   */
  private boolean widensAnother(Permission form) {
    if (!isLive(form)) {
      return everyForm.stream().anyMatch(other -> isLive(other) && reachesFurther(form, other));
    }
    return !subject.enables(form)
        && everyForm.stream().anyMatch(other -> isLive(other) && isWider(form, other));
  }

  /** Whether the principal's release has the form or a later one brings it. */
  private boolean isLive(Permission form) {
    Release release = subject.release();
    return release == null
        ? form.provenance().droppedIn() == null
        : !form.provenance().droppedBy(release);
  }

  private List<Permission> narrowest(List<Permission> forms) {
    List<Permission> claimed =
        keep(forms, f -> subject.declares(f) || forms.stream().noneMatch(o -> isWider(f, o)));
    return keep(claimed, form -> claimed.stream().noneMatch(other -> isWider(other, form)));
  }

  private boolean reachesFurther(Permission form, Permission other) {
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

  private Optional<Values> matching(Permission form, Values known) {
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
