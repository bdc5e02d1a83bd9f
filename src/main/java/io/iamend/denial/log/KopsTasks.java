package io.iamend.denial.log;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the cluster from the names that the kops CLI gives its tasks and its roles. */
final class KopsTasks {
  /** kops cuts and hashes the roles' names in a cluster whose name is longer than this allows. */
  private static final String CLUSTER = "([a-z0-9][a-z0-9.-]{2,52}";

  private static final Pattern NAME =
      Pattern.compile(
          "/(?:masters|nodes|bastions|apiservers)\\."
              + CLUSTER
              + "+)(?=[\"\\s]|$)|\"EventBridgeRule/"
              + CLUSTER
              + ")-[A-Z]");

  private KopsTasks() {}

  static @Nullable String clusterIn(String text) {
    Matcher name = NAME.matcher(text);
    String cluster = name.find() ? name.group(name.group(1) == null ? 2 : 1) : "";
    return cluster.contains(".") && !cluster.contains("..") && !cluster.endsWith(".")
        ? cluster
        : null;
  }
}
