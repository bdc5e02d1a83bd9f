package io.iamend.fix;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import io.iamend.triage.LastingFix;
import java.util.List;
import java.util.Locale;

/**
 * Both tools turn a spec's extra statements into an inline policy, and IAM limits the total size of
 * a principal's inline policies. An edit past that limit would fail only when it is applied.
 */
final class InlineQuota {
  private static final int EMPTY_DOCUMENT = "{\"Version\":\"2012-10-17\",\"Statement\":}".length();

  private InlineQuota() {}

  /**
   * Throws an {@link InlineQuotaException} unless the principal has room for the key's statements.
   */
  static void require(SpecChange change, StatementsKey key, ArrayNode statements) {
    PrincipalArn.Kind kind = change.principalKind();
    int inSpec = EMPTY_DOCUMENT + Json.compact(statements).length();
    int ofKops = change.kind() == LastingFix.Kind.KOPS_ADDITIONAL_POLICIES ? kopsOwn(change) : 0;
    if (inSpec + ofKops > kind.inlineQuota()) {
      String beside =
          ofKops == 0 ? "" : String.format(Locale.ROOT, " beside about %,d of kops's own,", ofKops);
      throw new InlineQuotaException(
          String.format(
              Locale.ROOT,
              "%s would hold %,d characters%s and a %s's inline policy quota is %,d. Put the"
                  + " statements in a managed policy instead.",
              key.location(),
              inSpec,
              beside.isEmpty() ? "," : beside,
              kind.code(),
              kind.inlineQuota()));
    }
  }

  /** The file does not show kops's own inline policy, so its default one stands for it. */
  private static int kopsOwn(SpecChange change) {
    Bindings values = Bindings.NONE.with(Variable.CLUSTER, change.cluster());
    return BundledCatalog.load().find(change.profile()).stream()
        .map(profile -> defaults(profile).stream().map(one -> one.partlyBound(values)).toList())
        .mapToInt(statements -> PolicyDocument.merging(statements).size())
        .sum();
  }

  private static List<Permission> defaults(Profile profile) {
    List<String> features = profile.defaultFeatures();
    return profile.permissions().stream()
        .filter(one -> one.provenance().droppedIn() == null && !one.provenance().gap())
        .filter(one -> one.comesWith(features))
        .toList();
  }
}
