package io.iamend.boundary;

import static io.iamend.policy.PolicyDocument.MANAGED_LIMIT;

import io.iamend.boundary.ActionList.Replacement;
import io.iamend.boundary.BoundaryRequest.Sharing;
import io.iamend.boundary.StatementLayout.Row;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shortens a boundary until it fits one managed policy. A principal has only one boundary, and kops
 * gives the same one to all of a cluster's roles, so the exact policies rarely fit.
 *
 * <p>The fitter takes these steps in order, and stops as soon as the document fits.
 *
 * <ol>
 *   <li>It merges statements, and uses wildcards that match nothing new but Describe and List
 *       actions. {@code ec2:*teSubnet}, for example, matches only CreateSubnet and DeleteSubnet.
 *   <li>Where a resource's tag limits an action, it keeps that limit and drops the others.
 *   <li>It lets roles share their permissions, one {@link Sharing} at a time.
 *   <li>It uses wildcards that admit other actions, choosing those that add the fewest.
 * </ol>
 *
 * <p>No step drops a test of who owns a resource, gives a role that is not widenable anything new,
 * or puts a wildcard in an action of IAM, S3, KMS or any other service that holds secrets.
 */
final class BoundaryFitter {
  /** Which wildcards an attempt may use. */
  private enum Wildcards {
    NONE,
    HARMLESS,
    ANY
  }

  private final BoundaryRequest request;
  private final List<PrincipalTests> namings;
  private final List<String> stepsTaken = new ArrayList<>();

  BoundaryFitter(BoundaryRequest request) {
    this.request = request;
    this.namings =
        Stream.concat(
                Stream.of(PrincipalTests.wholeNames(request)),
                PrincipalTests.shortNames(request).stream())
            .toList();
  }

  FittedBoundary fit() {
    RolePermissions permissions = RolePermissions.of(request.roles());
    FittedBoundary result = attempt(permissions, namings.get(0), Wildcards.NONE);
    if (!result.fits()) {
      permissions = permissions.simplified().withReadWildcards();
      result = attempt(permissions, Wildcards.HARMLESS);
    }
    RolePermissions byTags = permissions.limitedByTagsAlone();
    if (!result.fits() && !byTags.isSameAs(permissions)) {
      permissions = byTags;
      stepsTaken.add(
          "Where a tag on the resource limits an action in EC2, load balancing, Auto Scaling or EKS,"
              + " that tag is the action's only limit.");
      result = attempt(permissions, Wildcards.HARMLESS);
    }
    for (Sharing sharing : request.sharings()) {
      if (!result.fits()) {
        permissions = permissions.shared(sharing);
        stepsTaken.add(sharing.explanation());
        result = attempt(permissions, Wildcards.HARMLESS);
      }
    }
    return result.fits() ? result : attempt(permissions, Wildcards.ANY);
  }

  /** Uses whichever way of naming the roles is shorter. */
  private FittedBoundary attempt(RolePermissions permissions, Wildcards wildcards) {
    PrincipalTests shorter =
        namings.stream()
            .min(
                Comparator.comparingInt(
                    naming -> document(StatementLayout.of(permissions, naming), naming).size()))
            .orElseThrow();
    return attempt(permissions, shorter, wildcards);
  }

  private FittedBoundary attempt(
      RolePermissions permissions, PrincipalTests naming, Wildcards wildcards) {
    List<Row> rows = StatementLayout.of(permissions, naming);
    int excess = document(rows, naming).size() - MANAGED_LIMIT;
    boolean addsActions = false;
    if (excess > 0 && wildcards != Wildcards.NONE) {
      List<List<ActionList>> lists = rows.stream().map(row -> listsOf(row, permissions)).toList();
      Optional<Replacement> next = best(lists, wildcards);
      while (excess > 0 && next.isPresent()) {
        next.get().list().replaceWith(next.get().pattern());
        excess -= next.get().saved();
        addsActions |= next.get().added() > 0;
        next = best(lists, wildcards);
      }
      rows = withActions(rows, lists);
    }
    PolicyDocument document = document(rows, naming);
    return new FittedBoundary(document, changes(rows, naming), addsActions);
  }

  private static List<ActionList> listsOf(Row row, RolePermissions permissions) {
    return row.statement().actions().stream()
        .map(RolePermissions::service)
        .distinct()
        .map(service -> new ActionList(row, service, permissions))
        .toList();
  }

  private static Optional<Replacement> best(List<List<ActionList>> lists, Wildcards wildcards) {
    return lists.stream()
        .flatMap(List::stream)
        .flatMap(list -> list.bestReplacement().stream())
        .filter(one -> wildcards == Wildcards.ANY || (one.added() == 0 && one.list().isWidenable()))
        .min(Replacement.BEST_FIRST);
  }

  private static List<Row> withActions(List<Row> rows, List<List<ActionList>> lists) {
    List<Row> changed = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Statement s = rows.get(i).statement();
      List<String> actions = lists.get(i).stream().flatMap(ActionList::entries).toList();
      changed.add(
          new Row(rows.get(i).roles(), Statement.allow(actions, s.resources(), s.conditions())));
    }
    return changed;
  }

  private PolicyDocument document(List<Row> rows, PrincipalTests naming) {
    List<Statement> allows = rows.stream().map(naming::limit).toList();
    return new PolicyDocument(
        Stream.of(
                allows.stream(),
                naming.denyOfOthers().stream(),
                BoundaryEdits.denyFor(allows, request.setsBoundaries()).stream())
            .flatMap(statements -> statements)
            .toList());
  }

  private List<String> changes(List<Row> rows, PrincipalTests naming) {
    List<String> changes = new ArrayList<>();
    if (naming.denyOfOthers().isPresent()) {
      changes.add(
          "One Deny names every role in full and refuses any other principal. The Allow statements"
              + " use short patterns, which only tell those roles from each other.");
    }
    Set<String> asked =
        request.roles().stream()
            .flatMap(role -> role.statements().stream())
            .flatMap(s -> s.actions().stream())
            .collect(Collectors.toSet());
    List<String> introduced =
        rows.stream()
            .flatMap(row -> row.statement().actions().stream())
            .filter(action -> Glob.hasWildcard(action) && !asked.contains(action))
            .distinct()
            .sorted()
            .toList();
    if (!introduced.isEmpty()) {
      changes.add(
          "Wildcards stand in for single actions, and also admit any matching action that AWS adds"
              + " later: "
              + String.join(", ", introduced)
              + ".");
    }
    changes.addAll(stepsTaken);
    return changes;
  }
}
