package io.iamend.catalog;

import io.iamend.text.Coded;
import io.iamend.text.Internal;

/** Who publishes a profile's permissions, which decides its names and its lasting fix. */
public enum Tool implements Coded {
  KOPS,
  CAPA,
  /** A profile that the operator added in the configuration. */
  CUSTOM,
  /** A Kubernetes add-on that publishes its own policy, under a role of any name. */
  ADDON,
  /** A role that EKS or its nodes use, whose permissions are AWS managed policies. */
  EKS;

  /** All that is particular to this tool. Ask it, instead of testing which tool this is. */
  @Internal
  public ToolFacts facts() {
    return switch (this) {
      case KOPS -> new KopsFacts();
      case CAPA -> new CapaFacts();
      case CUSTOM -> new CustomFacts();
      case ADDON, EKS -> new AddOnFacts(this);
    };
  }
}
