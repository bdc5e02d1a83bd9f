package io.iamend.triage;

import io.iamend.catalog.Profile;
import io.iamend.config.ManagedBy;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Internal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the change that makes a patch unnecessary.
 *
 * <p>Statements that are copied into a spec stay there for ever, so they are the last resort. The
 * order of preference is to run the tool again, to turn on a feature's own switch, to upgrade, and
 * only then to add statements. For example, a kops 1.34 control plane that lacks one of 1.34's
 * default permissions needs only {@code kops update cluster}. The same role on kops 1.26 needs an
 * upgrade, and if Terraform defines it, it needs statements in Terraform.
 */
public final class LastingFixes {
  private LastingFixes() {}

  /** The patch as statements for one principal, or if that is unknown for upstream's own role. */
  public static LastingFix of(
      Profile profile, @Nullable PrincipalArn principal, PolicyDocument patch) {
    var request =
        new FixRequest(
            profile, principal, null, null, List.of(), null, Evidence.NONE, List.of(), patch);
    return StatementFixes.of(request, Managers.of(request));
  }

  /** The best fix, with the statements as its alternative where the best is something else. */
  @Internal
  public static LastingFix forIncident(FixRequest request) {
    ManagedBy manager = Managers.of(request);
    Optional<UpstreamFixes> upstream = UpstreamFixes.of(request);
    return upstream
        .flatMap(fixes -> fixes.withTheTool(manager))
        .map(
            best ->
                upstream.get().onlyNeedsRefreshing()
                    ? best
                    : best.or(StatementFixes.of(request, manager)))
        .orElseGet(() -> forFinding(request));
  }

  /**
   * Programs take a finding's statements from its fix, and so does {@code iamend fix}. It therefore
   * holds them, after a word on the better way, unless they are certainly needless.
   */
  @Internal
  public static LastingFix forFinding(FixRequest request) {
    ManagedBy manager = Managers.of(request);
    LastingFix statements = StatementFixes.of(request, manager);
    Optional<UpstreamFixes> upstream = UpstreamFixes.of(request);
    LastingFix advised =
        upstream.map(fixes -> statements.introducedBy(fixes.advice(manager))).orElse(statements);
    Optional<LastingFix> published =
        Stream.concat(
                ManagedPolicyFixes.of(request).stream(),
                upstream.flatMap(UpstreamFixes::copyOfPublishedPolicy).stream())
            .reduce(LastingFix::or);
    if (published.isPresent()) {
      // A change by hand would drift from the Terraform or the template that defines the role.
      return manager == ManagedBy.MANUAL
          ? published.get().or(statements)
          : advised.or(published.get());
    }
    return upstream
        .filter(UpstreamFixes::onlyNeedsRefreshing)
        .flatMap(fixes -> fixes.withTheTool(manager))
        .orElse(advised);
  }

  /** What manages the principal: what the configuration declares, or else what IAM shows. */
  @Internal
  public static ManagedBy managerOf(
      Profile profile, IamRecord record, @Nullable ManagedBy declared) {
    return Managers.of(profile, record.arn(), record, declared);
  }

  /** The AWS CLI command that gives the principal the patch now. */
  @Internal
  public static String unblockCommand(FixRequest request) {
    return StatementFixes.snippets(request, Managers.of(request)).awsCli();
  }

  /** The statements of a spec edit as a managed policy, for when the inline quota is spent. */
  @Internal
  public static LastingFix asManagedPolicy(
      String profile,
      @Nullable PrincipalArn principal,
      LastingFix.Kind specEdit,
      String key,
      PolicyDocument patch) {
    return StatementFixes.asManagedPolicy(
        new PolicySnippets(profile, principal, patch, true), specEdit, key);
  }

  /** The warning for an edit under this key that was chosen without knowing the principal. */
  @Internal
  public static String unnamedCapaPrincipal(String key) {
    return StatementFixes.unnamedCapaPrincipal(key);
  }
}
