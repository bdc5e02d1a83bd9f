package io.iamend.policy;

import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** An identity policy. {@link PolicyJson} reads and writes it. */
public record PolicyDocument(List<Statement> statements) {
  /** Characters, without white space, that one managed policy may hold. */
  public static final int MANAGED_LIMIT = 6_144;

  public PolicyDocument {
    statements = List.copyOf(statements);
  }

  /** A document in which statements that differ only in their actions have become one. */
  public static PolicyDocument merging(List<Statement> statements) {
    Map<Statement, TreeSet<String>> actionsByRest = new LinkedHashMap<>();
    for (Statement statement : statements) {
      Statement rest = statement.notAction() ? statement : withActions(statement, List.of("*"));
      actionsByRest.computeIfAbsent(rest, key -> new TreeSet<>()).addAll(statement.actions());
    }
    List<Statement> merged = new ArrayList<>();
    actionsByRest.forEach((rest, actions) -> merged.add(withActions(rest, List.copyOf(actions))));
    return new PolicyDocument(merged);
  }

  /** The actions that its statements name, sorted. */
  public List<String> actions() {
    return statements.stream().flatMap(s -> s.actions().stream()).distinct().sorted().toList();
  }

  /** The size that IAM counts against its quotas. */
  public int size() {
    return json().length();
  }

  /** What an approval signs: any change to the document changes it. */
  public String hash() {
    return Sha256.hex(json());
  }

  public String json() {
    return Json.compact(PolicyJson.write(this));
  }

  private static Statement withActions(Statement s, List<String> actions) {
    return new Statement(
        s.sid(),
        s.effect(),
        actions,
        s.notAction(),
        s.resources(),
        s.notResource(),
        s.conditions());
  }
}
