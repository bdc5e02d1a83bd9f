package io.iamend.triage;

import io.iamend.text.Coded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The change to a cluster's own definition that makes a patch unnecessary.
 *
 * @param target the key that takes the statements: {@code node} or {@code master} under kops's
 *     additionalPolicies; {@code nodes} or {@code clusterAPIControllers} for clusterawsadm
 * @param text ready to paste
 * @param instructions where to put the text, and what to run afterwards
 * @param alternatives other forms of the same fix
 */
public record LastingFix(
    Kind kind,
    @Nullable String target,
    String text,
    String instructions,
    List<LastingFix> alternatives) {

  /** The language that the fix is written in. */
  public enum Kind implements Coded {
    KOPS_ADDITIONAL_POLICIES,
    CAPA_EXTRA_STATEMENTS,
    TERRAFORM,
    AWS_CLI
  }

  public LastingFix {
    alternatives = List.copyOf(alternatives);
  }
}
