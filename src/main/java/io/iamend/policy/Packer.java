package io.iamend.policy;

import static io.iamend.policy.PolicyDocument.MANAGED_LIMIT;

import io.iamend.text.InputException;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Fits Allow statements into few managed policies, without changing what they allow. */
@Internal
public final class Packer {
  private Packer() {}

  /** One document of any size, in which statements that differ in one respect have become one. */
  public static PolicyDocument compact(List<Statement> statements) {
    List<Statement> uniform = statements.stream().map(Packer::sorted).toList();
    PolicyDocument actionsFirst = joinResources(PolicyDocument.merging(uniform).statements());
    PolicyDocument resourcesFirst = PolicyDocument.merging(joinResources(uniform).statements());
    return actionsFirst.size() <= resourcesFirst.size() ? actionsFirst : resourcesFirst;
  }

  /** As few documents as will do, each within the size of a managed policy. */
  public static List<PolicyDocument> pack(List<Statement> statements) {
    List<Statement> largestFirst =
        compact(statements).statements().stream()
            .flatMap(Packer::fitting)
            .sorted(Comparator.comparingInt(statement -> -size(List.of(statement))))
            .toList();
    List<List<Statement>> documents = new ArrayList<>();
    for (Statement statement : largestFirst) {
      documents.stream()
          .filter(held -> size(joined(held, statement)) <= MANAGED_LIMIT)
          .findFirst()
          .ifPresentOrElse(
              held -> held.add(statement),
              () -> documents.add(new ArrayList<>(List.of(statement))));
    }
    return documents.stream().map(Packer::inReadingOrder).toList();
  }

  // By first action, so that the policies of two releases make a short diff.
  private static PolicyDocument inReadingOrder(List<Statement> statements) {
    return new PolicyDocument(
        statements.stream().sorted(Comparator.comparing(s -> s.actions().get(0))).toList());
  }

  private static Stream<Statement> fitting(Statement s) {
    if (size(List.of(s)) <= MANAGED_LIMIT) {
      return Stream.of(s);
    }
    if (s.actions().size() == 1 && s.resources().size() == 1) {
      throw new InputException(
          "the statement for %s is longer than a managed policy's %d characters"
              .formatted(s.actions().get(0), MANAGED_LIMIT));
    }
    Stream<Statement> parts =
        length(s.actions()) > length(s.resources())
            ? halves(s.actions()).map(half -> Statement.allow(half, s.resources(), s.conditions()))
            : halves(s.resources()).map(half -> Statement.allow(s.actions(), half, s.conditions()));
    return parts.flatMap(Packer::fitting);
  }

  /** The characters that halving the list would share out. */
  private static int length(List<String> items) {
    return items.size() == 1 ? 0 : String.join(",", items).length();
  }

  private static Stream<List<String>> halves(List<String> items) {
    int middle = items.size() / 2;
    return Stream.of(items.subList(0, middle), items.subList(middle, items.size()));
  }

  private static PolicyDocument joinResources(List<Statement> statements) {
    Map<Statement, TreeSet<String>> resourcesByRest = new LinkedHashMap<>();
    for (Statement s : statements) {
      resourcesByRest
          .computeIfAbsent(
              Statement.allow(s.actions(), List.of("*"), s.conditions()), key -> new TreeSet<>())
          .addAll(s.resources());
    }
    List<Statement> joined = new ArrayList<>();
    resourcesByRest.forEach(
        (rest, resources) ->
            joined.add(Statement.allow(rest.actions(), List.copyOf(resources), rest.conditions())));
    return new PolicyDocument(joined);
  }

  private static Statement sorted(Statement s) {
    return Statement.allow(
        s.actions(),
        s.resources().stream().sorted().toList(),
        s.conditions().stream().sorted(Comparator.comparing(Condition::toString)).toList());
  }

  private static List<Statement> joined(List<Statement> statements, Statement more) {
    return Stream.concat(statements.stream(), Stream.of(more)).toList();
  }

  private static int size(List<Statement> statements) {
    return new PolicyDocument(statements).size();
  }
}
