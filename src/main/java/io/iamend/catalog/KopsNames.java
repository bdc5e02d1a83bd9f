package io.iamend.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The names that kops gives a cluster's AWS resources. */
public final class KopsNames {
  static final int LONGEST_ROLE = 64;
  static final int HASH_LENGTH = 6;

  private static final int LONGEST_QUEUE_PREFIX = 75;
  private static final int LONGEST_RULE_PREFIX = 40;

  private KopsNames() {}

  /** An instance role's name; {@code base} is a {@link KopsRole#base}. */
  public static String role(String base, String cluster) {
    return shorten(base + "." + cluster, LONGEST_ROLE);
  }

  public static String serviceAccountRole(String name, String namespace, String cluster) {
    return role(name + "." + namespace.replace("*", "wildcard") + ".sa", cluster);
  }

  static String terminationQueue(String cluster) {
    return shorten(cluster.replace('.', '-'), LONGEST_QUEUE_PREFIX) + "-nth";
  }

  static String rulePrefix(String cluster) {
    return shorten(cluster, LONGEST_RULE_PREFIX);
  }

  private static String shorten(String name, int longest) {
    return name.length() <= longest
        ? name
        : name.substring(0, longest - HASH_LENGTH - 1) + "-" + hash(name);
  }

  /** The first 30 bits of the name's 32-bit FNV-1a hash, in base32hex. */
  private static String hash(String name) {
    int hash = 0x811c9dc5;
    for (byte next : name.getBytes(UTF_8)) {
      hash = (hash ^ (next & 0xFF)) * 0x01000193;
    }
    String digits = Integer.toString(hash >>> 2, 32);
    return "0".repeat(HASH_LENGTH - digits.length()) + digits;
  }
}
