package io.iamend.plan;

import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.policy.Packer;
import io.iamend.policy.PolicyDocument;
import io.iamend.text.Sentences;
import io.iamend.text.Sha256;
import io.iamend.tight.Caveats;
import io.iamend.tight.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Managed policies, with the needs that they meet and what should be said about them.
 *
 * @param name a name that IAM accepts for a policy
 * @param needs one entry for each role that the policies serve
 * @param path the IAM path under which the policies belong
 */
public record Plan(
    String name,
    String title,
    List<PolicyDocument> policies,
    List<Needs> needs,
    List<Remarks> remarks,
    String path) {
  static final String ROOT_PATH = "/";

  private static final int USUAL_ATTACHMENT_QUOTA = 10;
  private static final int LONGEST_NAME = 120;

  public Plan {
    policies = List.copyOf(policies);
    needs = List.copyOf(needs);
    remarks = remarks.stream().filter(topic -> !topic.points().isEmpty()).toList();
  }

  public Plan(
      String name,
      String title,
      List<PolicyDocument> policies,
      List<Needs> needs,
      List<Remarks> remarks) {
    this(name, title, policies, needs, remarks, ROOT_PATH);
  }

  /** The identity policies of one principal; {@code variant} tells their names from others'. */
  public static Plan of(Needs needs, List<String> variant) {
    List<PolicyDocument> policies = Packer.pack(needs.statements());
    List<String> notes = new ArrayList<>(needs.notices());
    if (policies.isEmpty()) {
      notes.add(
          needs.profile().name() + " needs no permission in this release with these features.");
    }
    if (policies.size() > USUAL_ATTACHMENT_QUOTA) {
      notes.add(
          "These are %d policies; the account may allow only %d on one principal."
              .formatted(policies.size(), USUAL_ATTACHMENT_QUOTA));
    }
    if (!needs.gaps().isEmpty()) {
      notes.add(
          "Upstream makes these calls in some setups, yet its policy omits them, as this one does;"
              + " --with-gaps adds them: "
              + Sentences.list(needs.gaps().stream().map(Permission::action).distinct().toList())
              + ".");
    }
    List<Remarks> remarks = new ArrayList<>(List.of(new Remarks("Notes", notes)));
    if (needs.profile().name().equals(Profile.KOPS_OPERATOR)) {
      remarks.add(operatorWarnings(needs));
    }
    remarks.addAll(tightRemarks(List.of(needs)));

    List<String> parts = new ArrayList<>(List.of(needs.profile().name()));
    parts.addAll(variant);
    String title = (needs.tight() == null ? "Policy for " : "Tight policy for ") + parts.get(0);
    return new Plan(nameOf(parts, needs), title, policies, List.of(needs), remarks);
  }

  /** Each policy's name. The first has no number, so that it keeps its name as others come. */
  List<String> policyNames() {
    return IntStream.rangeClosed(1, policies.size())
        .mapToObj(number -> number == 1 ? name : name + "-" + number)
        .toList();
  }

  static String nameOf(List<String> parts, Needs needs) {
    String cluster = needs.bindings().get(Variable.CLUSTER).map(name -> "." + name).orElse("");
    String name = (String.join("-", parts) + cluster).replaceAll("[^\\w.-]", "-");
    // IAM allows 128 characters, and a policy's number follows.
    return name.length() <= LONGEST_NAME
        ? name
        : name.substring(0, LONGEST_NAME - 9) + "-" + Sha256.hex(name).substring(0, 8);
  }

  static List<Remarks> tightRemarks(List<Needs> roles) {
    List<String> open = new ArrayList<>();
    List<String> broken = new ArrayList<>();
    for (Needs needs : roles) {
      Limits limits = needs.tight();
      if (limits != null) {
        Caveats caveats = Caveats.of(needs.profile(), needs.release(), needs.essential(), limits);
        String role = roles.size() == 1 ? "" : needs.profile().name() + ": ";
        caveats.untightened().forEach(point -> open.add(role + point));
        broken.addAll(caveats.stopsWorking());
      }
    }
    return List.of(
        new Remarks("What could not be tightened", open),
        new Remarks("What stops working", broken.stream().distinct().toList()));
  }

  static Remarks operatorWarnings(Needs needs) {
    List<String> points = new ArrayList<>();
    points.add(
        "Upstream publishes no such policy. This one comes from static analysis of kops's source"
            + " and has not been run against AWS, so a call may be missing: try it on a spare"
            + " cluster first.");
    if (needs.permissions().stream().anyMatch(one -> one.grants("iam:PutRolePolicy"))) {
      points.add(
          "It can write the policies and trust policies of the cluster's roles, and IAM cannot limit"
              + " what a policy says. Its holder can give one of those roles any permission and then"
              + " use that role, so treat the holder as an administrator of the account, unless a"
              + " service control policy forces a permissions boundary on those roles.");
    }
    points.add(
        "It reads the cluster's state, with the certificate authority's keys, so even the read phase"
            + " makes its holder an administrator of the cluster.");
    return new Remarks("Before you trust this policy", points);
  }
}
