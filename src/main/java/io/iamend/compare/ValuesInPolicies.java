package io.iamend.compare;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.Statement;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the cluster's name, its state store and the like back out of the policies that hold them.
 */
@Internal
public final class ValuesInPolicies {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([a-z-]+)}}");
  private static final int LONGEST_TEXT = 2_048;

  /** A catalog text with placeholders, and what stands in its place in a real statement. */
  private record Pair(String template, String text) {}

  private ValuesInPolicies() {}

  /** {@code known}, and for each variable that it lacks the value that most statements agree on. */
  public static Bindings complete(
      Bindings known, List<Permission> permissions, List<Statement> held) {
    List<Pair> pairs = pairs(permissions, held);
    Bindings found = known;
    // In the enum's order, so the cluster is known before it marks where the state store ends.
    for (Variable variable : Variable.values()) {
      if (!variable.isDerived() && found.get(variable).isEmpty()) {
        found = found.with(variable, commonest(variable, pairs, found).orElse(null));
      }
    }
    String store =
        known.get(Variable.STATE_STORE).isEmpty()
            ? found.get(Variable.STATE_STORE).orElse(null)
            : null;
    return store == null ? found : found.withStateStore("s3://" + store);
  }

  /** The statements that may name a cluster's values: the boundary's, where there are no others. */
  public static List<Statement> searchable(PrincipalPolicies policies) {
    var boundary = policies.boundary();
    return boundary != null && policies.identity().isEmpty()
        ? boundary.document().statements()
        : policies.statements();
  }

  /** The same values, with the store that the policies keep etcd's backups in, if they name one. */
  static Bindings forBackups(Bindings known, List<Permission> permissions, List<Statement> held) {
    List<Permission> backups = permissions.stream().filter(ValuesInPolicies::isForBackups).toList();
    List<Pair> pairs =
        pairs(backups, held).stream().filter(pair -> isBackupPath(pair.template())).toList();
    Bindings cluster =
        Bindings.NONE.with(Variable.CLUSTER, known.get(Variable.CLUSTER).orElse(null));
    return commonest(Variable.STATE_STORE, pairs, cluster)
        .map(store -> known.withStateStore("s3://" + store))
        .orElse(known);
  }

  static boolean isForBackups(Permission permission) {
    return permission.resources().stream().anyMatch(ValuesInPolicies::isBackupPath);
  }

  private static boolean hasPlaceholder(Permission permission) {
    return permission.resources().toString().contains("{{")
        || permission.conditions().toString().contains("{{");
  }

  private static boolean isBackupPath(String template) {
    return template.contains("/backups/etcd/");
  }

  private static List<Pair> pairs(List<Permission> permissions, List<Statement> held) {
    List<Permission> templates =
        permissions.stream().filter(ValuesInPolicies::hasPlaceholder).toList();
    List<Pair> pairs = new ArrayList<>();
    for (Statement statement : held) {
      if (statement.effect() != Statement.Effect.ALLOW
          || statement.notAction()
          || statement.notResource()) {
        continue;
      }
      for (Permission permission : templates) {
        if (statement.appliesTo(permission.action())) {
          pair(permission.resources(), statement.resources(), pairs);
          for (Condition needed : permission.conditions()) {
            statement.conditions().forEach(test -> pair(needed, test, pairs));
          }
        }
      }
    }
    return pairs;
  }

  private static void pair(Condition needed, Condition test, List<Pair> pairs) {
    if (test.operator().equals(needed.operator())) {
      // An ownership tag has the cluster's name in its key.
      pair(List.of(needed.key()), List.of(test.key()), pairs);
      if (test.key().equalsIgnoreCase(needed.key())) {
        pair(needed.values(), test.values(), pairs);
      }
    }
  }

  private static void pair(List<String> templates, List<String> texts, List<Pair> pairs) {
    for (String template : templates) {
      texts.stream()
          .filter(text -> template.contains("{{") && text.length() <= LONGEST_TEXT)
          .forEach(text -> pairs.add(new Pair(template, text)));
    }
  }

  private static Optional<String> commonest(Variable variable, List<Pair> pairs, Bindings known) {
    Map<String, Pattern> patterns = new LinkedHashMap<>();
    Map<String, Integer> votes = new LinkedHashMap<>();
    for (Pair pair : pairs) {
      if (pair.template().contains(variable.placeholder())) {
        Matcher match =
            patterns
                .computeIfAbsent(pair.template(), template -> pattern(template, variable, known))
                .matcher(pair.text());
        if (match.matches() && variable.accepts(match.group(1))) {
          // etcd's backups may lie in another store, so the cluster's own path outvotes them.
          votes.merge(match.group(1), isBackupPath(pair.template()) ? 1 : 100, Integer::sum);
        }
      }
    }
    return votes.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }

  private static Pattern pattern(String template, Variable sought, Bindings known) {
    // Any partition will do: upstream leaves CAPA's open, and people often close it.
    String text =
        new Bindings(withoutPartition(known))
            .fill(template.replace("arn:*:", "arn:{{partition}}:"));
    var regex = new StringBuilder();
    Matcher placeholder = PLACEHOLDER.matcher(text);
    int end = 0;
    while (placeholder.find()) {
      Variable variable = Coded.parse(Variable.class, "variable", placeholder.group(1));
      regex.append(Pattern.quote(text.substring(end, placeholder.start())));
      regex.append(variable == sought ? "(" + shape(variable) + ")" : shape(variable));
      end = placeholder.end();
    }
    return Pattern.compile(regex + Pattern.quote(text.substring(end)));
  }

  private static Map<Variable, String> withoutPartition(Bindings known) {
    Map<Variable, String> values = new LinkedHashMap<>(known.values());
    values.remove(Variable.PARTITION);
    return values;
  }

  private static String shape(Variable variable) {
    return switch (variable) {
      case PARTITION -> "[^:]+";
      case NAME_PREFIX -> "[^*/]*";
      case STATE_STORE, KMS_KEY, KMS_ALIAS_PREFIX, OPERATOR_ROLE -> "[^*]+";
      // Never empty, or a grant on role/* would pass as upstream's with no suffix.
      default -> "[^*/]+";
    };
  }
}
