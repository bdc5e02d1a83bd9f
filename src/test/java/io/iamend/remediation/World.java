package io.iamend.remediation;

import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.denial.Hints;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.remediation.Telemetry.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The real services and the real decision, on ports that live in memory. */
final class World implements Telemetry {
  static final String ACCOUNT = "111122223333";
  static final PrincipalArn AUTO = role("nodes.auto.example.com");
  static final PrincipalArn ASKED = role("nodes.asked.example.com");
  static final PrincipalArn TWICE = role("nodes.twice.example.com");
  static final PrincipalArn UNSCOPED = role("nodes.unscoped.example.com");
  static final PrincipalArn STRANGER = role("billing-export");
  static final String READ = "ec2:DescribeInstances";
  static final String OTHER_READ = "ec2:DescribeInstanceTypes";
  static final Identity LEAD = new Identity.Aws("arn:aws:iam::111122223333:user/lead");
  static final Identity LEAD_IN_SLACK = new Identity.Slack("U0LEAD000");
  static final Identity ON_CALL =
      new Identity.Aws("arn:aws:sts::111122223333:assumed-role/on-call/any-session");
  static final String YAML =
      """
      version: 1
      principals:
        - {match: "arn:aws:iam::111122223333:role/nodes.*", profile: kops/node, release: 1.34.3}
      scopes:
        - name: reads
          principals: ["arn:aws:iam::111122223333:role/nodes.auto.*"]
          actions: ["ec2:*"]
          mode: auto
        - name: asked
          principals: ["arn:aws:iam::111122223333:role/nodes.asked.*"]
          actions: ["ec2:*"]
          mode: approval
        - name: twice
          principals: ["arn:aws:iam::111122223333:role/nodes.twice.*"]
          actions: ["ec2:*"]
          mode: approval
          approvals: 2
      approvers:
        - {name: lead, iam: ["arn:aws:iam::111122223333:user/lead"], slack: [U0LEAD000]}
        - {name: on-call, iam: ["arn:aws:iam::111122223333:role/teams/on-call"]}
      """;
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final Configuration USUAL = ConfigurationReader.parse(YAML, "test", CATALOG);

  private static final Map<String, Configuration> PARSED = new ConcurrentHashMap<>();

  final Wire wire = new Wire();
  final MemoryStore store = new MemoryStore(wire);
  final MemoryIam iam = new MemoryIam(wire);
  final Inbox mail = new Inbox("mail", wire);
  final Inbox chat = new Inbox("chat", wire);
  final Findings findings = new Findings(store, damage -> {});
  final TrackedIncidents incidents = new TrackedIncidents(store, damage -> {});
  final List<String> writerQueue = new ArrayList<>();
  final List<String> notifierQueue = new ArrayList<>();
  final Map<Metric, Long> metrics = new EnumMap<>(Metric.class);

  Instant now = Instant.parse("2030-01-01T12:00:00Z");
  Fence fence = new Fence(ACCOUNT, Set.of(), false, List.of("*"), null);
  Supplier<Configuration> configuration = () -> USUAL;
  private int events;

  World() {
    Stream.of(AUTO, ASKED, TWICE, UNSCOPED, STRANGER).forEach(iam::create);
  }

  static PrincipalArn role(String name) {
    return PrincipalArn.of("arn:aws:iam::" + ACCOUNT + ":role/" + name);
  }

  static PolicyDocument allow(String action) {
    return new PolicyDocument(List.of(Statement.allow(List.of(action), List.of("*"), List.of())));
  }

  void configure(String yaml) {
    configuration =
        () -> PARSED.computeIfAbsent(yaml, key -> ConfigurationReader.parse(yaml, "test", CATALOG));
  }

  /** As a newer catalog might, makes READ's patch bring OTHER_READ with it. */
  void changeCatalog() {
    useSiblings(Map.of(READ, List.of(OTHER_READ)));
  }

  void useSiblings(Map<String, List<String>> siblings) {
    Profile node = CATALOG.profile("kops/node");
    List<Permission> permissions =
        node.permissions().stream()
            .map(
                p ->
                    new Permission(
                        p.action(),
                        p.resources(),
                        p.conditions(),
                        p.features(),
                        p.sensitive(),
                        siblings.getOrDefault(p.action(), p.siblings()),
                        p.provenance()))
            .toList();
    var changed =
        new Profile(
            node.name(),
            node.tool(),
            node.description(),
            node.releases(),
            node.features(),
            node.defaults(),
            permissions);
    Catalog newer =
        new Catalog() {
          @Override
          public List<String> profileNames() {
            return CATALOG.profileNames();
          }

          @Override
          public Optional<Profile> find(String name) {
            return name.equals(node.name()) ? Optional.of(changed) : CATALOG.find(name);
          }
        };
    Configuration changedConfiguration = ConfigurationReader.parse(YAML, "test", newer);
    configuration = () -> changedConfiguration;
  }

  Ports ports() {
    return new Ports(
        store,
        iam,
        queue(writerQueue),
        queue(notifierQueue),
        () -> configuration.get(),
        fence,
        this,
        () -> now);
  }

  Hearing denial(PrincipalArn principal, String action) {
    return denial(principal, action, "*");
  }

  Hearing denial(PrincipalArn principal, String action, String resource) {
    IamRecord record = iam.principals.get(principal);
    String id = "event-" + ++events;
    return new Hearing(
        id,
        principal.account(),
        new Denial(
            new Caller.Iam(
                principal,
                true,
                record == null ? null : record.uniqueId(),
                Caller.Credentials.INSTANCE_PROFILE),
            action,
            resource,
            Cause.MISSING_ALLOW,
            RequestContext.UNKNOWN,
            null,
            null,
            Hints.NONE,
            new Denial.Occurrence(id, now, principal.account(), "us-east-1", null)));
  }

  /** Triages one denial, runs nothing further, and returns its finding's id. */
  String triage(PrincipalArn principal, String action) {
    return triage(denial(principal, action));
  }

  String triage(Hearing hearing) {
    return new Intake(ports()).record(List.of(hearing)).findings().get(0).id();
  }

  String deny(PrincipalArn principal, String action) {
    String id = triage(principal, action);
    drain();
    return id;
  }

  /** Gives the command, and runs nothing further. */
  Outcome ask(Identity who, Command command) {
    return new Desk(ports()).perform(who, command);
  }

  /** Gives the command, lets the stack act on it, and returns the outcome's code. */
  String command(Identity who, Command command) {
    String code = ask(who, command).code();
    drain();
    return code;
  }

  /** The approval of the finding as it is shown now. */
  Command approval(String id) {
    return Command.approve(id, get(id).patchHash(), get(id).round());
  }

  void write(String id) {
    new Writer(ports(), iam).reconcile(id);
  }

  boolean announce(String subject) {
    return new Notifier(ports(), List.of(mail, chat)).deliver(subject);
  }

  void drain() {
    while (!writerQueue.isEmpty()) {
      List<String> batch = List.copyOf(writerQueue);
      writerQueue.clear();
      // What fails in a batch is tried again alone, where the test sees the exception.
      new Writer(ports(), iam).reconcileAll(batch).forEach(this::write);
    }
    while (!notifierQueue.isEmpty()) {
      announce(notifierQueue.remove(0));
    }
  }

  void sweepAfter(Duration wait) {
    now = now.plus(wait);
    new Sweep(ports()).run();
    drain();
  }

  TrackedFinding get(String id) {
    return findings.find(id).orElseThrow();
  }

  /** The state and its code, as in "applied/automatic". */
  String status(String id) {
    return get(id).state().code() + "/" + get(id).status().code();
  }

  List<Transition.Kind> history(String id) {
    return findings.history(id).stream().map(Transition::kind).toList();
  }

  @Override
  public void log(String event, Map<String, String> fields) {}

  @Override
  public void count(Metric metric, long amount) {
    metrics.merge(metric, amount, Long::sum);
  }

  private WorkQueue queue(List<String> messages) {
    return subjects -> {
      if (!subjects.isEmpty()) {
        wire.run("queue.send", () -> messages.addAll(subjects));
      }
    };
  }
}
