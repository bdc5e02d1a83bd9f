package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.aws.IamInventory;
import io.iamend.aws.IamReader;
import io.iamend.aws.MemberAccess;
import io.iamend.aws.PodIdentities;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.config.ConfigurationReader;
import io.iamend.plan.SpecRoles;
import io.iamend.policy.Arn;
import io.iamend.remediation.Fence;
import io.iamend.setup.Draft;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.sts.StsClient;

@Command(
    name = "init",
    description = {
      "Prints a configuration that deploys as it is: an entry for each cluster in the account, a"
          + " scope that asks before every grant, and you as the approver.",
      "It only reads IAM, and marks what it guessed."
    })
final class InitCommand extends AwsCommand {
  private static final Pattern ACCOUNT_AND_FILE =
      Pattern.compile("(?:(\\d{12})=)?(.*)", Pattern.DOTALL);

  /** {@code account} is null where the user did not say in which one the spec's clusters run. */
  private record Spec(List<SpecRoles.Role> roles, @Nullable String account) {}

  @Option(
      names = "--from",
      paramLabel = "[ID=]SPEC",
      description =
          "A kops cluster spec or an AWSIAMConfiguration, which overrules the roles' policies. ID is"
              + " its account. Default: the one that has its roles, or else the first --account,"
              + " or else your own.")
  private List<String> from = new ArrayList<>();

  @Mixin private AccountOptions others = new AccountOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the draft to this new file (default: standard output).")
  private @Nullable Path output;

  private final List<Spec> specs = new ArrayList<>();

  @Override
  void checkArguments() {
    others.check();
    if (output != null && Files.exists(output)) {
      throw new InputException(output + " exists already; name a new file, and merge the two");
    }
    for (String argument : from) {
      MatchResult parts = ACCOUNT_AND_FILE.matcher(argument).results().findFirst().orElseThrow();
      Path file = Path.of(parts.group(2));
      specs.add(new Spec(SpecRoles.read(file, BundledCatalog.load()), parts.group(1)));
    }
  }

  /** Specs and an account's id are enough for a draft, so someone with no credentials gets one. */
  @Override
  OptionalInt runOffline() {
    if (specs.isEmpty() || namedAccounts().isEmpty() || hasCredentials()) {
      return OptionalInt.empty();
    }
    printWarning("there are no AWS credentials, so no role was read. Add an approver and a scope");
    String region = specs.get(0).roles().get(0).values().get(Variable.REGION).orElse("");
    var draft = new Draft(BundledCatalog.load());
    addSpecs(draft, Arn.partitionOf(region), namedAccounts().get(0));
    print(draft, null);
    return OptionalInt.of(Main.DONE);
  }

  @Override
  int run(AwsClients clients) {
    Catalog catalog = BundledCatalog.load();
    String caller = clients.build(StsClient.builder()).getCallerIdentity().arn();
    Arn own = Arn.parse(caller).orElseThrow();
    var draft = new Draft(catalog);
    read(own.account(), clients, catalog, draft);
    for (String account : namedAccounts()) {
      if (!account.equals(own.account())) {
        readOther(account, clients, catalog, draft);
      }
    }
    String home = others.accounts().stream().findFirst().orElse(own.account());
    addSpecs(draft, own.partition(), home);
    print(draft, caller);
    return Main.DONE;
  }

  private List<String> namedAccounts() {
    Stream<String> ofSpecs = specs.stream().flatMap(spec -> Stream.ofNullable(spec.account()));
    return Stream.concat(others.accounts().stream(), ofSpecs).distinct().toList();
  }

  private void addSpecs(Draft draft, String partition, String fallback) {
    for (Spec spec : specs) {
      String account = spec.account();
      if (account == null) {
        draft.addSpec(spec.roles(), partition, fallback);
      } else {
        draft.addSpecIn(spec.roles(), partition, account);
      }
    }
  }

  private void print(Draft draft, @Nullable String caller) {
    String yaml = draft.yaml(caller);
    var configuration = ConfigurationReader.parse(yaml, "the draft", BundledCatalog.load());
    write(yaml);
    if (caller != null && configuration.approvers().isEmpty()) {
      printWarning(
          caller
              + " cannot be an approver, so the draft has no scope. Run init as a user or a role");
    }
    err()
        .printf(
            "iamend: drafted (roles and users of clusters: %d, entries: %d)%n",
            draft.principalCount(), configuration.principals().size());
  }

  private static boolean hasCredentials() {
    try (var credentials = DefaultCredentialsProvider.builder().build()) {
      return credentials.resolveCredentials() != null;
    } catch (SdkException e) {
      return false;
    }
  }

  private void readOther(String account, AwsClients clients, Catalog catalog, Draft draft) {
    try {
      read(account, MemberAccess.enter(clients, account, others.role()), catalog, draft);
    } catch (SdkException e) {
      draft.note("Account " + account + " could not be read, so its clusters may be missing.");
      printWarning(
          "account %s was not read: %s. Name a role that you may assume there with --member-role"
              .formatted(account, AwsErrors.describe(e)));
    }
  }

  /** One listing finds the clusters' principals, and only their policies are then fetched. */
  private void read(String account, AwsClients clients, Catalog catalog, Draft draft) {
    err().println("iamend: reading account " + account);
    IamClient iam = clients.iam();
    var reader = new IamReader(iam);
    var podIdentities = new PodIdentities(clients, reader, InstantSource.system());
    new IamInventory(iam)
        .principals().stream()
            .filter(listed -> !listed.arn().isManagedByAws())
            .filter(listed -> !listed.arn().path().startsWith(Fence.OWN_PATH))
            .map(podIdentities::addTo)
            .filter(
                listed -> Recognizer.recognize(catalog, listed.arn().name(), listed).isPresent())
            .flatMap(listed -> reader.read(listed.arn()).stream())
            .map(podIdentities::addTo)
            .forEach(draft::add);
  }

  private void write(String yaml) {
    if (output == null) {
      out().print(yaml);
      return;
    }
    try {
      Files.writeString(output, yaml, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new InputException("cannot write " + output + ": " + TextFiles.describe(e), e);
    }
  }
}
