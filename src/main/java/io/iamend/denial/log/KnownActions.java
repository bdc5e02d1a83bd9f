package io.iamend.denial.log;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The IAM actions that a cut name, a bare operation or a program's wording can be matched to. */
final class KnownActions {
  static final int LONGEST = 192;

  private static final List<String> READS = List.of("describe", "list", "get");

  /** Programs' verbs, as stems, and the API verbs that they stand for besides themselves. */
  private static final Map<String, List<String>> SYNONYMS =
      Map.ofEntries(
          entry("describ", READS),
          entry("list", READS),
          entry("get", READS),
          entry("fetch", READS),
          entry("query", READS),
          entry("retriev", READS),
          entry("find", READS),
          entry("read", READS),
          entry("creat", List.of("put", "run", "allocate")),
          entry("launch", List.of("run")),
          entry("updat", List.of("modify", "put")),
          entry("set", List.of("modify", "put")),
          entry("delet", List.of("terminate", "release")));

  private static final Map<String, String> NOUNS =
      Map.of(
          "ami",
          "image",
          "asg",
          "autoscalinggroup",
          "elb",
          "loadbalancer",
          "eni",
          "networkinterface");

  /** A service named before a noun says whose it is: EventBridge and ELB both have rules. */
  private static final Map<String, String> SERVICES =
      Map.of(
          "ec2",
          "ec2:",
          "s3",
          "s3:",
          "iam",
          "iam:",
          "sqs",
          "sqs:",
          "eks",
          "eks:",
          "eventbridge",
          "events:");

  private static final Pattern FILLER =
      Pattern.compile("an?|the|all|new|existing|aws\\w*|amazon|classic|for|ebs|dns");
  private static final Pattern PREPOSITION = Pattern.compile("for|in|of|with|from|on|to|by|due");

  /** In lower case, to each as it is spelled. */
  private final NavigableMap<String, String> actions = new TreeMap<>();

  /** Operation names in lower case and singular, to the actions of any service that bear them. */
  private final Map<String, List<String>> operations = new TreeMap<>();

  KnownActions(Collection<String> known) {
    known.stream()
        .filter(action -> action.indexOf('*') < 0 && action.indexOf(':') > 0)
        .forEach(action -> actions.put(action.toLowerCase(Locale.ROOT), action));
    actions.forEach(
        (lower, action) ->
            operations
                .computeIfAbsent(
                    singular(lower.substring(lower.indexOf(':') + 1)), key -> new ArrayList<>())
                .add(action));
  }

  boolean contains(String action) {
    return actions.containsKey(action.toLowerCase(Locale.ROOT));
  }

  /** The actions of which this is the start, cut in the middle of a word. */
  List<String> cutFrom(String start) {
    String lower = start.toLowerCase(Locale.ROOT);
    List<String> longer =
        List.copyOf(actions.subMap(lower, false, lower + Character.MAX_VALUE, false).values());
    boolean midWord =
        longer.stream().anyMatch(action -> Character.isLowerCase(action.charAt(start.length())));
    return midWord && !contains(start) ? longer : List.of();
  }

  /** The one service's action of this name, as the AWS CLI gives it. */
  @Nullable String named(String operation) {
    return only(
        operations.getOrDefault(singular(operation.toLowerCase(Locale.ROOT)), List.of()).stream()
            .filter(action -> action.endsWith(":" + operation))
            .toList());
  }

  /**
   * The one action that a clause such as "failed to describe vpc attribute" spells out. The whole
   * object of the verb must match, so "query instance requirements" is not DescribeInstances.
   */
  @Nullable String describedBy(String clause, boolean ec2) {
    List<String> words = List.of(clause.toLowerCase(Locale.ROOT).split("[^a-z0-9]++", -1));
    String service =
        words.stream().map(SERVICES::get).filter(Objects::nonNull).findFirst().orElse("");
    for (int verb = 0; verb < words.size(); verb++) {
      String object = objectOf(words, verb);
      for (String apiVerb : object.isEmpty() ? List.<String>of() : apiVerbs(words.get(verb))) {
        List<String> matches =
            operations.getOrDefault(singular(apiVerb + object), List.of()).stream()
                .filter(action -> action.startsWith("ec2:") == ec2 && action.startsWith(service))
                .toList();
        if (!matches.isEmpty()) {
          return only(matches);
        }
      }
    }
    return null;
  }

  private static String objectOf(List<String> words, int verb) {
    var object = new StringBuilder();
    for (String word : words.subList(verb + 1, words.size())) {
      if (!object.isEmpty() && PREPOSITION.matcher(word).matches()) {
        break;
      }
      boolean filler = FILLER.matcher(word).matches() || SERVICES.containsKey(word);
      object.append(filler ? "" : NOUNS.getOrDefault(singular(word), word));
    }
    return object.toString();
  }

  private static List<String> apiVerbs(String word) {
    String stem = word.replaceFirst("(?:(?<=[gs]et|put|run)[tn]ing|ing|e)$", "");
    var verbs = new ArrayList<>(List.of(stem, stem + "e"));
    verbs.addAll(SYNONYMS.getOrDefault(stem, List.of()));
    return verbs;
  }

  private static String singular(String name) {
    if (name.endsWith("ies")) {
      return name.substring(0, name.length() - 3) + "y";
    }
    int plural = name.endsWith("sses") ? 2 : name.endsWith("s") && !name.endsWith("ss") ? 1 : 0;
    return name.substring(0, name.length() - plural);
  }

  private static @Nullable String only(List<String> matches) {
    return matches.size() == 1 ? matches.get(0) : null;
  }
}
