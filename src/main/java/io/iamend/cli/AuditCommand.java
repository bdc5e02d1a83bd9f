package io.iamend.cli;

import io.iamend.audit.Audit;
import io.iamend.audit.AuditFormat;
import io.iamend.audit.AuditedGrant;
import io.iamend.audit.Auditor;
import io.iamend.audit.SavedFiles;
import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.aws.SelfReport;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.doctor.Hub;
import io.iamend.policy.Arn;
import io.iamend.policy.Glob;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.LiveGrant;
import io.iamend.report.Terminal;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Spelling;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sts.StsClient;

/** {@code iamend audit}. */
@Command(
    name = "audit",
    abbreviateSynopsis = true,
    description = {
      "Reports the fleet's live grants, and what each principal lacks, holds beyond its release and"
          + " has never used. It changes nothing, and needs no stack.",
      "Exits 1 if a permission is missing, or something could not be read."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  iamend audit --format html > audit.html",
      "  iamend audit --release 1.34.3",
      "  iamend audit --from account-details.json --config iamend.yaml"
    })
final class AuditCommand extends AwsCommand {
  private static final String NO_STACK =
      "No stack was read, so the grants are the iamend-… policies found in IAM, and who approved"
          + " them and when they expire is unknown.";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The principals' releases and features. Default: the deployed configuration.")
  private @Nullable Path configFile;

  @Option(
      names = "--release",
      paramLabel = "V",
      description = "Before an upgrade: show which roles would be denied what under this release.")
  private @Nullable String release;

  @Option(
      names = "--profile",
      paramLabel = "PATTERN",
      split = ",",
      description = "Compare only these profiles, such as kops/* or addon/karpenter.")
  private List<String> profiles = new ArrayList<>();

  @Option(names = "--format", paramLabel = "text|json|html|csv", description = "Default: text.")
  private String format = "text";

  @Option(
      names = {"--from", "--policy"},
      paramLabel = "FILE",
      description =
          "The saved output of aws iam get-account-authorization-details, instead of AWS. Repeat it"
              + " for each account.")
  private List<Path> saved = new ArrayList<>();

  @Mixin private StackName stackName = new StackName();

  @Mixin private AccountOptions others = new AccountOptions();

  @Option(
      names = "--no-last-accessed",
      description = "Skip IAM's last-accessed data, which takes two calls for each principal.")
  private boolean skipLastAccessed;

  private @Nullable Configuration given;
  private final List<String> notes = new ArrayList<>();

  @Override
  void checkArguments() {
    others.check();
    chosenFormat();
    upgrade();
    if (!saved.isEmpty() && !others.accounts().isEmpty()) {
      throw new InputException("--account reads AWS and --from reads files; give only one of them");
    }
    given = configFile == null ? null : ConfigurationReader.read(configFile, BundledCatalog.load());
  }

  @Override
  OptionalInt runOffline() {
    if (saved.isEmpty()) {
      return OptionalInt.empty();
    }
    Configuration config = given == null ? Configuration.empty(BundledCatalog.load()) : given;
    Auditor auditor = auditor(config);
    SavedFiles files = SavedFiles.read(saved);
    files.accounts().forEach(auditor::add);
    accountsNamedBy(config).stream()
        .filter(account -> !files.holdsAccount(account))
        .map("The configuration names account %s, and no file holds it."::formatted)
        .forEach(auditor::note);
    auditor.note(NO_STACK);
    auditor.note("Saved details hold no last-accessed data, so what is unused is unknown.");
    return OptionalInt.of(print(auditor));
  }

  @Override
  int run(AwsClients clients) {
    String own = clients.build(StsClient.builder()).getCallerIdentity().account();
    Optional<DeployedStack> stack = findStack(clients);
    Configuration config =
        Optional.ofNullable(given)
            .or(() -> stack.flatMap(this::deployedConfiguration))
            .orElseGet(() -> Configuration.empty(BundledCatalog.load()));
    Auditor auditor = auditor(config);

    Set<String> accounts = new LinkedHashSet<>(List.of(own));
    stack.ifPresent(found -> accounts.addAll(readStack(found, auditor)));
    accounts.addAll(accountsNamedBy(config));
    accounts.addAll(others.accounts());
    new LiveAudit(auditor, clients, own, others.role(), !skipLastAccessed, this::progress)
        .read(accounts);
    notes.forEach(auditor::note);
    progress("comparing the principals with their releases");
    return print(auditor);
  }

  /** A stack that the user named must exist. The default one need not. */
  private Optional<DeployedStack> findStack(AwsClients clients) {
    try {
      return Optional.of(
          DeployedStack.find(
              clients, stackName.get(), damage -> notes.add(String.valueOf(damage.getMessage()))));
    } catch (InputException | SdkException e) {
      if (stackName.named().isPresent()) {
        throw e;
      }
      notes.add(NO_STACK + " If there is a stack, name it with --stack.");
      return Optional.empty();
    }
  }

  private Optional<Configuration> deployedConfiguration(DeployedStack stack) {
    String reason = "it runs an older release";
    try {
      SelfReport.Shipped shipped =
          new Hub(stack.clients(), stack.name(), stack::parameter, stack::output)
              .selfReport()
              .shipped();
      if (shipped != null) {
        return Optional.of(
            ConfigurationReader.parse(
                shipped.configuration(), "the deployed configuration", BundledCatalog.load()));
      }
    } catch (InputException | SdkException e) {
      reason = describe(e);
    }
    notes.add(
        "The stack did not give its configuration (%s), so nothing counts as declared; use --config."
            .formatted(reason));
    return Optional.empty();
  }

  /** Hands the stack's grants to the auditor, and returns the accounts that the stack knows. */
  private List<String> readStack(DeployedStack stack, Auditor auditor) {
    List<String> accounts = new ArrayList<>();
    stack.parameter("MemberAccounts").stream()
        .flatMap(list -> Stream.of(list.split(",")))
        .map(String::strip)
        .filter(Variable.ACCOUNT::accepts)
        .forEach(accounts::add);
    if (stack.parameter("OrganizationId").isPresent()) {
      notes.add(
          "The stack serves an organization. Of its accounts, only those named by the stack, the"
              + " configuration, a grant or --account were read.");
    }
    try {
      List<AuditedGrant> grants = liveGrants(stack);
      auditor.addRecorded(grants);
      grants.forEach(grant -> accounts.add(grant.principal().account()));
    } catch (SdkException e) {
      auditor.couldNotRead("stack " + stack.name(), describe(e));
    }
    return accounts;
  }

  private List<AuditedGrant> liveGrants(DeployedStack stack) {
    return LiveGrant.all(stack.store(), damage -> notes.add(String.valueOf(damage.getMessage())))
        .stream()
        .map(
            live ->
                new AuditedGrant(
                    PrincipalArn.of(live.principal()),
                    live.policyName(),
                    live.actions(),
                    live.approvedBy(),
                    live.why(),
                    live.appliedAt(),
                    live.expiresAt(),
                    null))
        .toList();
  }

  private Auditor auditor(Configuration config) {
    List<String> known = config.catalog().profileNames();
    for (String pattern : profiles) {
      if (known.stream().noneMatch(name -> Glob.matches(pattern, name))) {
        throw new InputException(Spelling.unknown("profile", pattern, known));
      }
    }
    return new Auditor(config, profiles);
  }

  private static List<String> accountsNamedBy(Configuration config) {
    return SelfReport.Declared.in(config).stream()
        .flatMap(declared -> Arn.parse(declared.match()).stream())
        .map(Arn::account)
        .filter(Variable.ACCOUNT::accepts)
        .distinct()
        .toList();
  }

  private int print(Auditor auditor) {
    Audit audit = auditor.finish(upgrade(), Instant.now());
    out().print(chosenFormat().render(audit));
    out().flush();
    if (chosenFormat() != AuditFormat.TEXT) {
      audit
          .unreadable()
          .forEach(one -> printWarning(one.subject() + " was not read: " + one.reason()));
    }
    return audit.passes() ? Main.DONE : Main.GAP_OR_REFUSED;
  }

  private void progress(String step) {
    err().println("iamend: " + Terminal.line(step));
    err().flush();
  }

  private AuditFormat chosenFormat() {
    return Coded.parse(AuditFormat.class, "format", format);
  }

  private @Nullable Release upgrade() {
    return release == null ? null : Release.of(release);
  }

  private static String describe(RuntimeException failure) {
    return failure instanceof SdkException sdk
        ? AwsErrors.describe(sdk)
        : String.valueOf(failure.getMessage());
  }
}
