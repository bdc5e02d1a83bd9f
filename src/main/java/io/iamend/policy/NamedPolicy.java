package io.iamend.policy;

/** A policy as a principal holds it. */
public record NamedPolicy(String name, Origin origin, PolicyDocument document) {
  /** The start of the name of every inline policy that iamend writes. */
  public static final String GRANT_PREFIX = "iamend-";

  /** How the policy reaches the principal. */
  public enum Origin {
    INLINE,
    ATTACHED,
    GROUP,
    /** Given in a file, which does not say how it is attached. */
    FILE
  }

  public boolean isIamendGrant() {
    return (origin == Origin.INLINE || origin == Origin.FILE) && name.startsWith(GRANT_PREFIX);
  }
}
