package io.iamend.triage;

import io.iamend.text.Coded;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The change to a cluster's own definition that makes a patch unnecessary.
 *
 * @param target the key that takes the statements: {@code node} or {@code master} under kops's
 *     additionalPolicies; {@code nodes} or {@code clusterAPIControllers} for clusterawsadm
 * @param text ready to paste or to run
 * @param instructions where to put the text, and what to run afterwards
 * @param alternatives other forms of the same fix
 */
public record LastingFix(
    Kind kind,
    @Nullable String target,
    String text,
    String instructions,
    List<LastingFix> alternatives) {

  /** What the fix consists of. */
  public enum Kind implements Coded {
    KOPS_ADDITIONAL_POLICIES,
    CAPA_EXTRA_STATEMENTS,
    TERRAFORM,
    AWS_CLI,
    CLOUDFORMATION,
    /** The statements as a managed policy, because an inline one would not fit. */
    MANAGED_POLICY,
    /** The tool's own release grants the permissions, so it only has to write the role again. */
    RERUN_TOOL,
    ENABLE_FEATURE,
    UPGRADE,
    /** An add-on's published policy, to copy or to attach. */
    COPY_POLICY;

    /** Whether the fix adds statements to a kops cluster spec or an AWSIAMConfiguration. */
    @Internal
    public boolean isSpecEdit() {
      return this == KOPS_ADDITIONAL_POLICIES || this == CAPA_EXTRA_STATEMENTS;
    }

    /** Whether the fix's text shows the patch, which then need not be shown again. */
    @Internal
    public boolean holdsStatements() {
      return this != RERUN_TOOL && this != ENABLE_FEATURE && this != UPGRADE && this != COPY_POLICY;
    }

    /** The language of the fix's text, as a Markdown code block names it. */
    @Internal
    public String language() {
      return switch (this) {
        case KOPS_ADDITIONAL_POLICIES, CAPA_EXTRA_STATEMENTS, CLOUDFORMATION, ENABLE_FEATURE ->
            "yaml";
        case TERRAFORM -> "hcl";
        case AWS_CLI, MANAGED_POLICY, RERUN_TOOL, UPGRADE, COPY_POLICY -> "sh";
      };
    }
  }

  public LastingFix {
    alternatives = List.copyOf(alternatives);
  }

  static LastingFix of(Kind kind, String text, String instructions) {
    return new LastingFix(kind, null, text, instructions, List.of());
  }

  LastingFix introducedBy(String sentences) {
    return new LastingFix(kind, target, text, sentences + " " + instructions, alternatives);
  }

  /** This fix, with the other and the other's own alternatives as further ones. */
  LastingFix or(LastingFix other) {
    List<LastingFix> all = new ArrayList<>(alternatives);
    all.add(new LastingFix(other.kind, other.target, other.text, other.instructions, List.of()));
    all.addAll(other.alternatives);
    return new LastingFix(kind, target, text, instructions, all);
  }
}
