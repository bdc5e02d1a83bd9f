package io.iamend.deploy;

import io.iamend.config.Configuration;
import io.iamend.policy.Glob;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that one deployment sends. The SAM CLI keeps the stack's value of every other one.
 *
 * <p>The plan holds what the user named, and two parameters more under {@code --enable-writes}:
 * {@code WritablePrincipals}, from the scopes, and {@code RequiredBoundary}, if the stack has
 * neither a boundary nor a waiver yet. Nothing is remembered between runs. That is why writes that
 * were turned off stay off: no later run sends {@code WritablePrincipals} unless it is told to.
 */
@Internal
public final class ParameterPlan {
  public static final String WRITABLE = "WritablePrincipals";

  /** What matters here of the parameters of a stack that does not exist yet. */
  public static final Map<String, String> NEW_STACK = Map.of(WRITABLE, "");

  private static final String BOUNDARY = "RequiredBoundary";
  private static final String WAIVER = "AllowWritesWithoutBoundary";

  /** Lambda holds 4 KB of settings, and the functions' other settings need the rest. */
  private static final int LONGEST_WRITABLE = 2_600;

  private final Map<String, String> current;
  private final Map<String, String> sent;
  private final String partition;

  private ParameterPlan(Map<String, String> current, Map<String, String> sent, String partition) {
    this.current = current;
    this.sent = sent;
    this.partition = partition;
  }

  /** Reads {@code PARAMETER=VALUE} arguments, in their order. */
  public static Map<String, String> parse(List<String> arguments) {
    Map<String, String> given = new LinkedHashMap<>();
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("[A-Za-z0-9]+")) {
        throw new InputException(
            ("\"%s\" is not PARAMETER=VALUE. Name a configuration file with --config, and quote a"
                    + " value that holds spaces")
                .formatted(argument));
      }
      String value = parts[1].strip().replaceAll("\\s*,\\s*", ",");
      // People who know the SAM CLI write NAME='""' for an empty value.
      value = value.replaceFirst("^([\"'])(.*)\\1$", "$2");
      if (!value.matches("[^\\\\\"\\p{Cc}]*")) {
        throw new InputException(
            parts[0] + " cannot hold a double quote, a backslash or a line break");
      }
      if (given.put(parts[0], value) != null) {
        throw new InputException(parts[0] + " is given twice");
      }
    }
    return given;
  }

  /**
   * Plans a deployment that leaves writes as they are, or turns them off.
   *
   * @param current the stack's parameters, or {@link #NEW_STACK}; empty where they were not read
   */
  public static ParameterPlan of(
      Map<String, String> given, Map<String, String> current, String partition) {
    var plan = new ParameterPlan(current, new LinkedHashMap<>(given), partition);
    if (plan.writesWillBeOn() && current.getOrDefault(WRITABLE, "").isBlank()) {
      throw new InputException(
          WRITABLE + " would turn writes on. Add --enable-writes if you mean that");
    }
    return plan.checked();
  }

  /** Plans a deployment under {@code --enable-writes}. */
  public static ParameterPlan enablingWrites(
      Map<String, String> given,
      Map<String, String> current,
      String partition,
      Configuration configuration) {
    var plan = new ParameterPlan(current, new LinkedHashMap<>(given), partition);
    List<String> patterns = WritablePatterns.of(configuration, partition);
    plan.sent.putIfAbsent(WRITABLE, String.join(",", patterns));
    if (!plan.writesWillBeOn()) {
      throw new InputException(
          "--enable-writes has no principal to make writable, because the configuration has no"
              + " scopes. `iamend init` drafts one");
    }
    if (plan.value(BOUNDARY).isEmpty() && !plan.isWaived()) {
      plan.sent.putIfAbsent(BOUNDARY, "arn:" + partition + ":iam::*:policy/iamend-boundaries/*");
    }
    return plan.checked();
  }

  public Map<String, String> sent() {
    return Collections.unmodifiableMap(sent);
  }

  public boolean writesWillBeOn() {
    return !value(WRITABLE).isEmpty();
  }

  /** False only where the parameter is known to end up empty. */
  boolean mayBeSet(String name) {
    return !value(name).isEmpty() || (current.isEmpty() && !sent.containsKey(name));
  }

  /**
   * One line for each parameter whose value will change, and one for each changed item of a list.
   */
  public List<String> changes() {
    return sent.keySet().stream()
        .filter(name -> !value(name).equals(current.get(name)))
        .flatMap(name -> change(name, current.getOrDefault(name, ""), value(name)))
        .toList();
  }

  private static Stream<String> change(String name, String before, String after) {
    if (!(before + after).contains(",")) {
      return Stream.of(name + ": " + (before.isEmpty() ? "" : before + " -> ") + shown(after));
    }
    List<String> old = split(before);
    List<String> now = split(after);
    List<String> items =
        Stream.concat(
                old.stream().filter(one -> !now.contains(one)).map(one -> "  - " + one),
                now.stream().filter(one -> !old.contains(one)).map(one -> "  + " + one))
            .toList();
    String heading = name + (items.isEmpty() ? ": the same items, in another order" : ":");
    return Stream.concat(Stream.of(heading), items.stream());
  }

  /** What the user probably does not expect of this plan. */
  public List<String> warnings(@Nullable Configuration configuration) {
    List<String> warnings = new ArrayList<>();
    List<String> writable = split(value(WRITABLE));
    List<String> dropped = notCovered(split(current.getOrDefault(WRITABLE, "")), writable);
    if (!dropped.isEmpty()) {
      warnings.add(
          "grants that %s already hold stay in IAM, and iamend can no longer remove them"
              .formatted(String.join(", ", dropped)));
    }
    if (configuration != null && !configuration.scopes().isEmpty()) {
      List<String> lacking = notCovered(WritablePatterns.of(configuration, partition), writable);
      if (!writesWillBeOn()) {
        warnings.add("writes are off, so the scopes grant nothing; --enable-writes turns them on");
      } else if (!lacking.isEmpty()) {
        warnings.add(
            "the scopes name %s, which %s lacks; --enable-writes sets it from the scopes"
                .formatted(String.join(", ", lacking), WRITABLE));
      }
    }
    return warnings;
  }

  private ParameterPlan checked() {
    if (writesWillBeOn() && value(BOUNDARY).isEmpty() && !isWaived()) {
      throw new InputException(
          "writes need %s, or %s=true; docs/security.md says what the second risks"
              .formatted(BOUNDARY, WAIVER));
    }
    int length = sent.getOrDefault(WRITABLE, "").length();
    if (length > LONGEST_WRITABLE) {
      throw new InputException(
          ("%s would be %d characters long, and a function's settings have room for %d. Use * in"
                  + " the scopes' principals, or give a shorter %1$s=… yourself")
              .formatted(WRITABLE, length, LONGEST_WRITABLE));
    }
    return this;
  }

  private boolean isWaived() {
    return value(WAIVER).equals("true");
  }

  private String value(String name) {
    return sent.getOrDefault(name, current.getOrDefault(name, "")).strip();
  }

  private static List<String> notCovered(List<String> patterns, List<String> by) {
    return patterns.stream()
        .filter(pattern -> by.stream().noneMatch(wide -> Glob.covers(wide, pattern)))
        .toList();
  }

  private static List<String> split(String list) {
    return Stream.of(list.split(",")).map(String::strip).filter(one -> !one.isEmpty()).toList();
  }

  private static String shown(String value) {
    return value.isEmpty() ? "(empty)" : value;
  }
}
