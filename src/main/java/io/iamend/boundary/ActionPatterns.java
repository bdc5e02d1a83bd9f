package io.iamend.boundary;

import io.iamend.catalog.ActionNames;
import io.iamend.catalog.ActionReference;
import io.iamend.policy.Glob;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The wildcards that could stand for an action, and which of AWS's actions each one matches. */
final class ActionPatterns {
  private static final Pattern WORD_START = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])");

  // Fitting tries the same few thousand patterns again at every step.
  private static final Map<String, BitSet> MATCHES = new ConcurrentHashMap<>();
  private static final Map<String, List<String>> LOWER_CASE_NAMES = new ConcurrentHashMap<>();

  private ActionPatterns() {}

  /** The characters that an entry takes in a JSON list, with its quotes and its comma. */
  static int cost(String entry) {
    return entry.length() + 3;
  }

  /** What AWS's reference says of the action, or of each that a pattern matches. */
  static List<ActionReference.Action> referenceFor(String action) {
    return Glob.hasWildcard(action)
        ? ActionReference.matching(action)
        : ActionReference.find(action).stream().toList();
  }

  /** Patterns that keep whole words of the action's name, so that a person can still read them. */
  static List<String> candidatesFor(String action) {
    if (Glob.hasWildcard(action)) {
      return List.of();
    }
    String service = RolePermissions.service(action) + ":";
    List<String> words = List.of(WORD_START.split(action.substring(service.length())));
    String verb = words.get(0);
    List<String> patterns = new ArrayList<>();
    for (int end = 1; end <= words.size(); end++) {
      patterns.add(service + String.join("", words.subList(0, end)) + "*");
      for (int start = 1; start < end; start++) {
        String run = String.join("", words.subList(start, end));
        for (String tail : end == words.size() ? List.of("", "*") : List.of("*")) {
          patterns.add(service + "*" + run + tail);
          patterns.add(service + verb + "*" + run + tail);
          // "*teSubnet" means CreateSubnet and DeleteSubnet, and leaves out CreateDefaultSubnet.
          if (start == 1 && verb.endsWith("te")) {
            patterns.add(service + "*te" + run + tail);
          }
        }
      }
    }
    return patterns;
  }

  /** The positions in {@link ActionNames#of} of the actions that it matches. Do not change it. */
  static BitSet matchedBy(String pattern) {
    return MATCHES.computeIfAbsent(pattern, ActionPatterns::search);
  }

  private static BitSet search(String pattern) {
    List<String> names =
        LOWER_CASE_NAMES.computeIfAbsent(
            RolePermissions.service(pattern),
            service -> ActionNames.of(service).stream().map(one -> bare(one.name())).toList());
    String wanted = bare(pattern);
    var found = new BitSet();
    for (int i = 0; i < names.size(); i++) {
      if (Glob.matches(wanted, names.get(i))) {
        found.set(i);
      }
    }
    return found;
  }

  private static String bare(String action) {
    return action.substring(action.indexOf(':') + 1).toLowerCase(Locale.ROOT);
  }
}
