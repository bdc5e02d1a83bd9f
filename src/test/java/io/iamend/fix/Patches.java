package io.iamend.fix;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.denial.Cause;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.remediation.State;
import io.iamend.remediation.Status;
import io.iamend.remediation.TrackedFinding;
import io.iamend.remediation.Transition;
import io.iamend.triage.Decision;
import io.iamend.triage.Finding;
import io.iamend.triage.FindingJson;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import io.iamend.triage.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Decisions with a patch, for tests of what becomes of one. */
public final class Patches {
  public static final String CLUSTER = "prod.example.com";
  public static final String ROLES = "arn:aws:iam::111122223333:role/";
  public static final Statement DESCRIBE = allow("ec2:DescribeRegions", "*");

  private Patches() {}

  public static Statement allow(String action, String resource) {
    return Statement.allow(List.of(action), List.of(resource), List.of());
  }

  public static Decision kops(String target, Statement... statements) {
    return kopsFor("nodes." + CLUSTER, CLUSTER, target, statements);
  }

  public static Decision kopsFor(String role, String cluster, String target, Statement... patch) {
    return decision(role, cluster, LastingFix.Kind.KOPS_ADDITIONAL_POLICIES, target, patch);
  }

  public static Decision capa(Statement... statements) {
    return decision(
        "nodes.cluster-api-provider-aws.sigs.k8s.io",
        null,
        LastingFix.Kind.CAPA_EXTRA_STATEMENTS,
        "nodes",
        statements);
  }

  /** A finding of the decision, with other values in fields of its JSON form. */
  public static Finding finding(Decision decision, Consumer<ObjectNode> changes) {
    ObjectNode json = FindingJson.write(new Finding(decision, 3, List.of("*"), null, null));
    changes.accept(json);
    return FindingJson.read(json);
  }

  public static TrackedFinding tracked(Finding finding, State state) {
    var status = new Status(state, state.code(), "It is " + state.code() + ".");
    return new TrackedFinding(
        finding, "111122223333", status, 2, List.of(), 1, false, null, null, null);
  }

  public static Transition change(Transition.Kind kind) {
    return new Transition("id", 1, Instant.EPOCH, "lead", kind, null, kind.code(), "Detail.", null);
  }

  private static Decision decision(
      String role, String cluster, LastingFix.Kind kind, String target, Statement... statements) {
    var fix = new LastingFix(kind, target, "spec: {}", "Update the cluster.", List.of());
    return new Decision(
        ROLES + role,
        "kops/node",
        cluster,
        statements[0].actions().get(0),
        Cause.MISSING_ALLOW,
        Verdict.SUGGEST,
        "no-scope",
        new Patch(new PolicyDocument(List.of(statements)), fix, "1.22.0", "iam_builder.go"),
        null,
        false,
        new Decision.Advice("Upstream grants it.", "Apply the patch.", List.of(), List.of()));
  }
}
