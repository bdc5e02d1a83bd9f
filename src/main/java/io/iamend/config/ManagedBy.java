package io.iamend.config;

import io.iamend.text.Coded;
import io.iamend.text.Internal;

/** What creates and updates a principal's policies, which decides the form of its lasting fix. */
@Internal
public enum ManagedBy implements Coded {
  KOPS,
  /** kops with {@code --target=terraform}. */
  KOPS_TERRAFORM,
  CLUSTERAWSADM,
  TERRAFORM,
  CLOUDFORMATION,
  MANUAL
}
