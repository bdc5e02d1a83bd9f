package io.iamend.doctor;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.aws.MemberAccess;
import io.iamend.aws.SelfReport;
import io.iamend.aws.SelfReport.Declared;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import io.iamend.policy.Arn;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.cloudtrail.CloudTrailClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Runs every check on a stack, and on the accounts and regions that matter to it.
 *
 * <p>A denial has a path to travel: a trail logs it, a rule forwards it, triage reads the role, a
 * person approves, and the writer writes under a boundary. Each check tests one link for one thing
 * and gives a {@link Result}. {@link Problem} then merges the results that one command would mend,
 * and {@link PrincipalReadiness} tells for each principal whether its whole path holds. A call that
 * fails leaves its own check unknown, and never stops the others.
 */
public final class Doctor {
  /** The spoke's read-only role, with its path. */
  public static final String MEMBER_ROLE = MemberAccess.DEFAULT_ROLE;

  /**
   * What to examine beside what the stack itself names.
   *
   * @param declared replaces the deployed configuration's principals
   * @param memberRole the role to assume in each spoke account
   * @param configuration replaces the deployed configuration
   * @param localText the text of the user's file, to compare with the deployed one
   */
  public record Options(
      @Nullable List<Declared> declared,
      List<String> accounts,
      List<String> regions,
      String memberRole,
      @Nullable Configuration configuration,
      @Nullable String localText) {
    public Options(
        @Nullable List<Declared> declared,
        List<String> accounts,
        List<String> regions,
        String memberRole) {
      this(declared, accounts, regions, memberRole, null, null);
    }
  }

  private final Hub hub;
  private final Options options;
  private final List<Result> results = new ArrayList<>();
  private final List<ExaminedPrincipal> principals = new ArrayList<>();

  /** Null while the stack has not told its configuration, and no file replaces it. */
  private @Nullable Configuration configuration;

  private Doctor(Hub hub, Options options) {
    this.hub = hub;
    this.options = options;
    this.configuration = options.configuration();
  }

  public static Diagnosis examine(Hub hub, Options options) {
    return new Doctor(hub, options).run();
  }

  private Diagnosis run() {
    var stack = new StackChecks(hub);
    SelfReport report = examineFunctions(stack);
    List<Declared> declared = declared(report, stack);
    results.add(stack.question("pause").ask(stack::pause));
    results.addAll(stack.subscribers());
    results.add(stack.deadLetters());
    examineAccount(new Account(hub.account(), hub, hub.clients(), declared));
    Set<String> members = members(declared);
    for (String member : members) {
      examineMember(member, members, declared);
    }
    if (hub.fence().organization()) {
      String detail = "of its accounts, only those in the configuration or --account were checked";
      results.add(stack.question("organization").answer(Status.WARN, detail, null));
    }
    List<Problem> problems = Problem.among(results);
    return new Diagnosis(
        hub, report == null ? null : report.shipped(), results, problems, verdicts(problems));
  }

  /** Without the scopes, nothing can be said of what an approval would do. */
  private List<PrincipalReadiness> verdicts(List<Problem> problems) {
    Configuration known = configuration;
    return known == null
        ? List.of()
        : principals.stream()
            .filter(principal -> principal.profile().isPresent())
            .map(principal -> PrincipalReadiness.of(principal, hub, known, problems))
            .toList();
  }

  private @Nullable SelfReport examineFunctions(StackChecks stack) {
    try {
      SelfReport report = hub.selfReport();
      results.add(stack.configuration(report));
      results.add(stack.question("slack").ask(() -> stack.slack(report)));
      results.addAll(stack.deliveries(report));
      if (report.configurationFault() == null) {
        results.addAll(
            new ConfigurationChecks(hub).deployed(report.shipped(), options.localText()));
      }
      return report;
    } catch (SdkException | InputException e) {
      results.add(stack.question("configuration").unknown(e));
      results.add(
          hub.parameter("SlackSecretArn").isPresent()
              ? stack.question("slack").unknown("the notifier gave no report")
              : stack.question("slack").answer(Status.SKIPPED, "it is off", null));
      return null;
    }
  }

  /** Settles which configuration is examined, checks its scopes, and returns its principals. */
  private List<Declared> declared(@Nullable SelfReport report, StackChecks stack) {
    List<Declared> declared = options.declared();
    if (declared == null && report != null && report.configurationFault() == null) {
      declared = report.principals();
      readDeployed(report.shipped(), stack);
    }
    if (configuration != null) {
      results.addAll(new ConfigurationChecks(hub).scopes(configuration));
    }
    if (declared == null) {
      results.add(stack.question("data-events").unknown("no configuration; give one as --config"));
      return List.of();
    }
    if (declared.stream().allMatch(one -> one.stateStore() == null)) {
      String detail = "the configuration declares no stateStore";
      results.add(stack.question("data-events").answer(Status.SKIPPED, detail, null));
    }
    return declared;
  }

  /** A stack of a later release may use keys that this command does not know. */
  private void readDeployed(SelfReport.@Nullable Shipped shipped, StackChecks stack) {
    try {
      configuration =
          shipped == null
              ? null
              : ConfigurationReader.parse(
                  shipped.configuration(), "the deployed file", BundledCatalog.load());
    } catch (InputException e) {
      results.add(stack.question("writes").unknown(e));
    }
  }

  private Set<String> members(List<Declared> declared) {
    Set<String> members = new TreeSet<>(hub.fence().members());
    members.addAll(options.accounts());
    Stream.concat(declared.stream().map(Declared::match), hub.fence().writable().stream())
        .flatMap(pattern -> Arn.parse(pattern).stream())
        .map(Arn::account)
        .filter(account -> account.matches("\\d{12}"))
        .forEach(members::add);
    members.remove(hub.account());
    return members;
  }

  private void examineMember(String id, Set<String> members, List<Declared> declared) {
    if (!hub.fence().serves(id)) {
      results.add(
          new Question("member", hub.account(), id)
              .fail(
                  "the stack does not accept this account's denials",
                  Fixes.deployHub(hub, "MemberAccounts=" + String.join(",", members))));
      return;
    }
    results.add(MemberChecks.busPolicy(hub, id));
    AwsClients clients;
    try {
      clients = MemberAccess.enter(hub.clients(), id, options.memberRole());
    } catch (SdkException e) {
      // The account's id is left out, so that the same refusal in many accounts is said once.
      String detail =
          "could not check its trail, rules, roles or principals: %s. Name yourself in the spoke's"
                  .formatted(AwsErrors.describe(e).replace("::" + id + ":", "::ACCOUNT:"))
              + " DoctorPrincipals, or give another role as --member-role";
      String fix = Fixes.deploySpoke(hub, hub.region()) + " DoctorPrincipals=YOUR_ROLE_ARN";
      String role = MemberAccess.roleArn(hub.clients(), id, options.memberRole());
      results.add(new Question("access", id, role).answer(Status.UNKNOWN, detail, fix));
      return;
    }
    var account = new Account(id, hub, clients, declared);
    results.addAll(MemberChecks.roles(account));
    examineAccount(account);
  }

  private void examineAccount(Account account) {
    var trails =
        new TrailChecks(account, region -> account.in(region).build(CloudTrailClient.builder()));
    Set<String> regions = new LinkedHashSet<>(List.of(hub.region(), hub.globalRegion()));
    regions.addAll(account.declaredRegions());
    regions.addAll(options.regions());
    for (String store : account.stateStores()) {
      String bucket = Account.bucketOf(store);
      String region = regionOf(bucket);
      results.add(trails.dataEvents(store, region));
      if (region == null) {
        String why =
            "S3 gives no region for this bucket, whose denials appear there. Does it exist?";
        results.add(account.question("forwarding", "s3://" + bucket).unknown(why));
      } else {
        regions.add(region);
      }
    }
    for (String region : regions) {
      results.add(trails.management(region));
      results.add(RuleChecks.in(account, region));
    }
    results.addAll(
        account.question("writable", "principals").askAll(() -> examinePrincipals(account)));
  }

  private List<Result> examinePrincipals(Account account) {
    Configuration known =
        configuration == null ? Configuration.empty(BundledCatalog.load()) : configuration;
    var iam = new AccountPrincipals(account, known);
    List<ExaminedPrincipal> found = iam.read();
    principals.addAll(found);
    return new PrincipalChecks(account, known, found, iam::policy).run();
  }

  /**
   * S3 names the region even when it refuses the call. The caller's own credentials ask, since a
   * denial of the spoke's role would raise the alarm for iamend's own denials.
   */
  private @Nullable String regionOf(String bucket) {
    AwsClients clients = hub.clients();
    try {
      return clients.build(S3Client.builder()).headBucket(r -> r.bucket(bucket)).bucketRegion();
    } catch (S3Exception e) {
      var response = e.awsErrorDetails().sdkHttpResponse();
      return response.firstMatchingHeader("x-amz-bucket-region").orElse(null);
    } catch (SdkException e) {
      return null;
    }
  }
}
