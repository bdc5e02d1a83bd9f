package io.iamend.doctor;

import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport;
import io.iamend.aws.SelfReport.Declared;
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
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Works out which accounts and regions matter to a stack, and runs every check on them. */
public final class Doctor {
  /** The spoke's read-only role, with its path. */
  public static final String MEMBER_ROLE = "iamend/iamend-doctor";

  /**
   * What to examine beside what the stack itself names.
   *
   * @param declared replaces the deployed configuration's principals
   * @param memberRole the role to assume in each member account
   */
  public record Options(
      @Nullable List<Declared> declared,
      List<String> accounts,
      List<String> regions,
      String memberRole) {}

  private final Hub hub;
  private final Options options;
  private final List<Result> results = new ArrayList<>();

  private Doctor(Hub hub, Options options) {
    this.hub = hub;
    this.options = options;
  }

  public static Diagnosis examine(Hub hub, Options options) {
    return new Doctor(hub, options).run();
  }

  private Diagnosis run() {
    var stack = new StackChecks(hub);
    List<Declared> declared = examineFunctions(stack);
    results.add(stack.subscribers());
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
    return new Diagnosis(hub.name(), results);
  }

  /** Returns the principals to check. */
  private List<Declared> examineFunctions(StackChecks stack) {
    List<Declared> declared = options.declared();
    try {
      SelfReport report = hub.selfReport();
      results.add(stack.configuration(report));
      results.add(stack.question("slack").ask(() -> stack.slack(report)));
      if (declared == null && report.configurationFault() == null) {
        declared = report.principals();
      }
    } catch (SdkException | InputException e) {
      results.add(stack.question("configuration").unknown(String.valueOf(e.getMessage())));
      results.add(
          hub.parameter("SlackSecretArn").isPresent()
              ? stack.question("slack").unknown("the notifier gave no report")
              : stack.question("slack").answer(Status.SKIPPED, "it is off", null));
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
    String role = "arn:%s:iam::%s:role/%s".formatted(hub.partition(), id, options.memberRole());
    var credentials =
        StsAssumeRoleCredentialsProvider.builder()
            .stsClient(hub.clients().build(StsClient.builder()))
            .refreshRequest(r -> r.roleArn(role).roleSessionName("iamend-doctor"))
            .build();
    try {
      credentials.resolveCredentials();
    } catch (SdkException e) {
      String detail =
          "could not check its trail, rules, roles or principals: %s. Name yourself in the spoke's"
                  .formatted(e.rawMessage())
              + " DoctorPrincipals, or give another role as --member-role";
      String fix = Fixes.deploySpoke(hub, hub.region()) + " DoctorPrincipals=YOUR_ROLE_ARN";
      results.add(new Question("access", id, role).answer(Status.UNKNOWN, detail, fix));
      return;
    }
    var account = new Account(id, hub, hub.clients().withCredentials(credentials), declared);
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
    results.addAll(new PrincipalChecks(account).run());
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
