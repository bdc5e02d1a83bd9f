package io.iamend.triage;

import io.iamend.config.ManagedBy;
import io.iamend.text.Shell;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The commands that make a cluster's tool write its roles from its spec. */
final class ToolCommands {
  private ToolCommands() {}

  /** Empty where the principal's manager knows nothing of upstream's policies. */
  static Optional<String> apply(ManagedBy manager, @Nullable String cluster) {
    String update =
        "kops update cluster" + (cluster == null ? "" : " --name " + Shell.quote(cluster));
    return switch (manager) {
      case KOPS -> Optional.of(update + " --yes");
      case KOPS_TERRAFORM -> Optional.of(update + " --target=terraform --out=. && terraform apply");
      case CLUSTERAWSADM ->
          Optional.of("clusterawsadm bootstrap iam create-cloudformation-stack --config FILE");
      case TERRAFORM, CLOUDFORMATION, MANUAL -> Optional.empty();
    };
  }
}
