package io.iamend.remediation;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.aws.IncidentTopicChannel;
import io.iamend.aws.SnsChannel;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.github.FakeGitHub;
import io.iamend.github.GitHubChannel;
import io.iamend.http.Secret;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.slack.ClickPerformer;
import io.iamend.slack.FakeSlack;
import io.iamend.slack.FakeSlack.Posted;
import io.iamend.slack.SlackApi;
import io.iamend.slack.SlackChannel;
import io.iamend.testing.Cli;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.PublishRequest;
import software.amazon.awssdk.services.sns.model.PublishResponse;

/** A {@link World} whose notifier has the real channels, on a loopback Slack and GitHub. */
final class ChannelRig implements AutoCloseable {
  static final String SPEC_PATH = "prod.yaml";
  static final String SOURCE = ", source: {repository: example/clusters, path: prod.yaml}";
  static final String SPEC =
      """
      apiVersion: kops.k8s.io/v1alpha2
      kind: Cluster
      metadata:
        name: prod.example.com
      spec:
        cloudProvider: aws
      """;
  private static final String YAML =
      """
      version: 1
      principals:
        - {match: "arn:aws:iam::111122223333:role/*.example.com", release: 1.34.3%s}
      scopes:
        - {name: ask, principals: ["arn:aws:iam::111122223333:role/*"], actions: ["*"], mode: approval%s}
      approvers:
        - {name: platform, slack: [U0PLATFORM]}
        - {name: on-call, slack: [U0ONCALL]}
        - {name: security, slack: [U0SECURITY]}
      profiles:
        - name: kops/node
          permissions:
            - {actions: ["sqs:ListQueues", "sns:ListTopics"], resources: ["*"], why: Finds the team's work.}
      alerts: {slackSecurityChannel: C0SECURITY}
      github: {apiUrl: "%s"}
      """;

  private static final Catalog CATALOG = BundledCatalog.load();
  private static final Map<String, PolicyDocument> POLICIES = new ConcurrentHashMap<>();

  final World world = new World();
  final FakeSlack slack = new FakeSlack();
  final FakeGitHub github = new FakeGitHub();
  final List<PublishRequest> emails = new ArrayList<>();
  final List<PublishRequest> forPrograms = new ArrayList<>();
  final SlackApi api = new SlackApi(slack.apiUrl(), () -> world.now);
  String slackSecret = FakeSlack.TOKEN;
  String gitHubToken = FakeGitHub.TOKEN;

  final SlackChannel slackChannel =
      new SlackChannel(
          api,
          () -> slackSecret,
          () -> world.configuration.get().alerts(),
          new SlackChannel.Settings(FakeSlack.CHANNEL, true, "prod"),
          () -> world.now);
  final GitHubChannel gitHubChannel =
      new GitHubChannel(
          () -> new Secret("token", gitHubToken), () -> world.configuration.get(), () -> world.now);
  List<Channel> channels =
      List.of(
          new SnsChannel(topic(forPrograms), "findings", "prod"),
          gitHubChannel,
          new IncidentTopicChannel(topic(emails), "incidents", "prod", () -> world.now),
          slackChannel);

  ChannelRig() {
    configure("", "");
    github.push(FakeGitHub.DEFAULT_BRANCH, SPEC_PATH, SPEC);
  }

  /** The arguments are further keys for the one principal entry and the one scope. */
  void configure(String entry, String scope) {
    configure(YAML.formatted(entry, scope, github.apiUrl()));
  }

  void configure(String yaml) {
    Configuration parsed = ConfigurationReader.parse(yaml, "test", CATALOG);
    world.configuration = () -> parsed;
  }

  /** The policy that a release of kops gives a control plane with one add-on. */
  static PolicyDocument controlPlanePolicy(String release, String cluster) {
    return POLICIES.computeIfAbsent(release + cluster, absent -> print(release, cluster));
  }

  private static PolicyDocument print(String release, String cluster) {
    String command =
        "policy kops/control-plane --account 111122223333 --state-store s3://state --release %s"
            + " --cluster %s --dns-zone Z0EXAMPLE --feature aws-load-balancer-controller";
    Cli printed = Cli.run(command.formatted(release, cluster).split(" "));
    assertThat(printed.status()).as(printed.err()).isZero();
    return new PolicyDocument(
        printed
            .json()
            .path("policies")
            .valueStream()
            .flatMap(policy -> PolicyJson.read(policy).statements().stream())
            .toList());
  }

  PrincipalArn controlPlane(String cluster, String release) {
    PrincipalArn role = World.role("masters." + cluster);
    world.iam.create(role);
    world.iam.set(role, role.name(), controlPlanePolicy(release, cluster));
    return role;
  }

  /** Has the action denied, lets the stack act, and returns the id of the incident. */
  String deny(PrincipalArn role, String action) {
    String finding = world.triage(role, action);
    drain();
    return world.get(finding).incidentId();
  }

  void click(Posted message, String button, String member) {
    new ClickPerformer(
            () -> new Secret("signing", FakeSlack.SIGNING_SECRET),
            ReplayGuard.in(world.store),
            new Desk(world.ports()),
            api,
            world,
            () -> world.now)
        .perform(slack.click(message, button, member, world.now).toJson());
    // The notifier can run before the writer does, and must not alert twice because of it.
    notifyAllWaiting();
    drain();
  }

  void sweepAfter(Duration wait) {
    world.now = world.now.plus(wait);
    new Sweep(world.ports()).run();
    // A sweep's work arrives all at once, so the functions take it in batches.
    assertThat(new Writer(world.ports(), world.iam).reconcileAll(takeAll(world.writerQueue)))
        .isEmpty();
    new Notifier(world.ports(), channels).deliverAll(takeAll(world.notifierQueue));
    drain();
  }

  private static List<String> takeAll(List<String> queue) {
    List<String> messages = List.copyOf(queue);
    queue.clear();
    return messages;
  }

  /** Empties the queues one message at a time, which gives the notifier the least to merge. */
  void drain() {
    while (!world.writerQueue.isEmpty() || !world.notifierQueue.isEmpty()) {
      if (!world.writerQueue.isEmpty()) {
        world.write(world.writerQueue.remove(0));
      }
      notifyAllWaiting();
    }
  }

  private void notifyAllWaiting() {
    while (!world.notifierQueue.isEmpty()) {
      new Notifier(world.ports(), channels).deliver(world.notifierQueue.remove(0));
    }
  }

  /** Gives the finding a message or pull request of its own, and empties its outbox. */
  void announceAsEarlierReleasesDid(String finding, Channel channel) {
    List<Notice> notices = Notice.pending(world.ports(), finding + "#");
    var progress = DeliveryProgress.load(world.store, finding);
    Transition opened = Transition.read(notices.get(0).content());
    progress.of(channel).reference = channel.findingChanged(world.get(finding), opened, null);
    progress.of(channel).delivered = Notice.newest(notices);
    progress.release(notices, Notice.newest(notices));
    world.notifierQueue.clear();
  }

  List<Posted> topLevel() {
    return slack.messages().stream().filter(message -> !message.isReply()).toList();
  }

  List<Posted> replies() {
    return slack.messages().stream().filter(Posted::isReply).toList();
  }

  Posted message() {
    assertThat(topLevel()).hasSize(1);
    return topLevel().get(0);
  }

  List<DeliveryFailure> failures() {
    return new Deliveries(world.store).failures();
  }

  @Override
  public void close() {
    slack.close();
    github.close();
  }

  private static SnsClient topic(List<PublishRequest> published) {
    return new SnsClient() {
      @Override
      public PublishResponse publish(PublishRequest request) {
        assertThat(request.subject()).matches("[ -~]{1,99}");
        assertThat(request.messageAttributes()).hasSizeLessThanOrEqualTo(10);
        published.add(request);
        return PublishResponse.builder().build();
      }

      @Override
      public String serviceName() {
        return "sns";
      }

      @Override
      public void close() {}
    };
  }
}
