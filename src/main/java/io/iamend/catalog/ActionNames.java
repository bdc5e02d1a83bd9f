package io.iamend.catalog;

import io.iamend.text.Internal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Every action of a few services, whether or not a profile holds it. A boundary uses a wildcard
 * only in these services, because only here can iamend tell what else the wildcard admits.
 */
@Internal
public final class ActionNames {
  /** The file's name within the catalog's folder. Each line is "read" or "write" and an action. */
  public static final String FILE = "action-names.txt";

  /** Services whose action lists are long. None of them guards identities, keys or secrets. */
  public static final List<String> SERVICES =
      List.of(
          "autoscaling",
          "ec2",
          "ecr",
          "eks",
          "elasticloadbalancing",
          "route53",
          "shield",
          "ssmmessages",
          "waf-regional",
          "wafv2");

  /**
   * One IAM action.
   *
   * @param name with its service, as in {@code ec2:CreateVpc}
   * @param writes whether AWS gives it any access level other than List or Read
   */
  public record Entry(String name, boolean writes) {}

  private ActionNames() {}

  /** The service's actions in order of name, or none for a service outside {@link #SERVICES}. */
  public static List<Entry> of(String service) {
    return Loaded.BY_SERVICE.getOrDefault(service, List.of());
  }

  /** Whether an access level of AWS's reference, such as "Tagging, Write", changes anything. */
  public static boolean isWrite(String accessLevel) {
    return !accessLevel.matches("(List|Read)(, (List|Read))?");
  }

  /** Defers reading the file until a boundary needs it. */
  private static final class Loaded {
    static final Map<String, List<Entry>> BY_SERVICE =
        Block.requiredResource(FILE)
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> new Entry(line.substring(line.indexOf(' ') + 1), line.startsWith("write")))
            .collect(
                Collectors.groupingBy(
                    entry -> ActionReference.serviceOf(entry.name()),
                    Collectors.toUnmodifiableList()));
  }
}
