package io.iamend.catalog;

import io.iamend.policy.Glob;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** What AWS's Service Authorization Reference says about the catalog's actions. */
public final class ActionReference {
  private static final Pattern SERVICE = Pattern.compile("[a-z0-9-]{1,64}");
  private static final Map<String, Map<String, Block>> SERVICES = new ConcurrentHashMap<>();

  /**
   * One IAM action.
   *
   * @param accessLevel such as {@code List}, or compound as in {@code Tagging, Write}
   * @param resourceTypes empty where the action works only with the resource {@code *}
   * @param conditionKeys those that apply whatever the resource
   * @param risks any of CredentialExposure, DataAccess, PrivEsc and ResourceExposure. The data set
   *     behind them misses some, so {@link Sensitivity} never relies on them
   */
  public record Action(
      String name,
      String accessLevel,
      List<ResourceType> resourceTypes,
      List<String> conditionKeys,
      List<String> risks) {
    public Action {
      resourceTypes = List.copyOf(resourceTypes);
      conditionKeys = List.copyOf(conditionKeys);
      risks = List.copyOf(risks);
    }
  }

  /**
   * A kind of resource that an action is checked against.
   *
   * @param arn its shape, as in {@code arn:${Partition}:ec2:${Region}:${Account}:vpc/${VpcId}}
   * @param conditionKeys those that the action supports on this type
   */
  public record ResourceType(
      String name, String arn, boolean required, List<String> conditionKeys) {
    public ResourceType {
      conditionKeys = List.copyOf(conditionKeys);
    }
  }

  private ActionReference() {}

  /** The action of this name, in any case. */
  public static Optional<Action> find(String action) {
    return Optional.ofNullable(actionsBeside(action).get(action)).map(CatalogFiles::readAction);
  }

  /** The actions that a name or a pattern such as {@code s3:Get*} stands for. */
  public static List<Action> matching(String pattern) {
    return actionsBeside(pattern).values().stream()
        .filter(block -> Glob.coversAction(pattern, block.heading()))
        .map(CatalogFiles::readAction)
        .toList();
  }

  /** False only where the action is known to work with no resource but {@code *}. */
  public static boolean takesResource(String action) {
    return find(action).map(known -> !known.resourceTypes().isEmpty()).orElse(true);
  }

  static String serviceOf(String action) {
    return action.substring(0, Math.max(0, action.indexOf(':'))).toLowerCase(Locale.ROOT);
  }

  // The name may come from an event, so only services that have a file are remembered.
  private static Map<String, Block> actionsBeside(String action) {
    String service = serviceOf(action);
    if (!SERVICES.containsKey(service) && SERVICE.matcher(service).matches()) {
      Block.resource(CatalogFiles.referencePath(service))
          .ifPresent(text -> SERVICES.put(service, byName(text)));
    }
    return SERVICES.getOrDefault(service, Map.of());
  }

  private static Map<String, Block> byName(String text) {
    Map<String, Block> actions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Block.parse(text).forEach(block -> actions.put(block.heading(), block));
    return actions;
  }
}
