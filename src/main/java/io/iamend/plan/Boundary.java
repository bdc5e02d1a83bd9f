package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.policy.PolicyDocument;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;

/** A permissions boundary: one managed policy that caps what its roles can ever be granted. */
final class Boundary {
  private Boundary() {}

  /**
   * The boundary for the {@code wanted} needs, or for the {@code loose} ones if those won't fit.
   */
  static Plan of(Profile subject, List<Needs> wanted, List<Needs> loose) {
    boolean shared = BoundaryRoles.isShared(subject.name());
    String owner = shared ? subject.tool().code() : subject.name();
    Needs.requireBound("the boundary for " + owner, wanted);
    List<Needs> roles = wanted;
    Widening widening = new Widening(BoundaryDraft.of(subject, roles));
    List<String> widened = new ArrayList<>();
    if (!widening.fits() && !loose.equals(wanted)) {
      roles = loose;
      widening = new Widening(BoundaryDraft.of(subject, roles));
      widened.add(
          "The tight limits do not fit, so it has upstream's. The tight policies work under it.");
    }
    widened.addAll(widening.changes());
    PolicyDocument document = widening.draft().document();
    if (!widening.fits()) {
      throw new InputException(
          "the boundary takes %d characters even when widened, and a managed policy holds %d;"
                  .formatted(document.size(), PolicyDocument.MANAGED_LIMIT)
              + " leave out what the cluster does not use, with --from or --without");
    }
    if (document.statements().isEmpty()) {
      throw new InputException(
          subject.name() + " needs no permission, and a policy cannot be empty");
    }
    String name = Plan.nameOf(List.of(owner, "boundary"), roles.get(0));

    List<String> notes = new ArrayList<>();
    roles.forEach(needs -> notes.addAll(needs.notices()));
    if (shared) {
      List<String> names = roles.stream().map(needs -> needs.profile().name()).toList();
      notes.add(
          "It covers %s, told apart by aws:PrincipalArn. Any other principal under it %s."
              .formatted(
                  Prose.list(names),
                  subject.tool() == Tool.KOPS
                      ? "can do nothing"
                      : "is treated as " + subject.name()));
    }
    notes.add(
        "A boundary cuts off whatever else the roles hold, such as statements and policies of your"
            + " own. Add those to it before you attach it.");
    List<Remarks> remarks = new ArrayList<>();
    remarks.add(new Remarks("Notes", notes.stream().distinct().toList()));
    remarks.add(new Remarks("Widened to fit one managed policy", widened));
    if (subject.name().equals(Profile.KOPS_OPERATOR)) {
      remarks.add(Plan.operatorWarnings(roles.get(0)));
    }
    remarks.addAll(Plan.tightRemarks(roles));
    remarks.add(attaching(subject, name, roles.get(0).bindings()));
    return new Plan(name, "Permissions boundary for " + owner, List.of(document), roles, remarks);
  }

  private static Remarks attaching(Profile subject, String name, Bindings bindings) {
    String arn =
        bindings.fill("arn:{{partition}}:iam::")
            + bindings.get(Variable.ACCOUNT).orElse("ACCOUNT")
            + ":policy/"
            + name;
    String heading = "To attach it";
    String create = "Create it as the managed policy " + name + ". ";
    if (!BoundaryRoles.isShared(subject.name())) {
      return new Remarks(
          heading,
          List.of(create + "Then, for a role (a user takes put-user-permissions-boundary):"),
          "aws iam put-role-permissions-boundary --role-name NAME --permissions-boundary " + arn);
    }
    return subject.tool() == Tool.KOPS
        ? new Remarks(
            heading,
            List.of(
                create
                    + "Set this with kops edit cluster, then run kops update cluster --yes. kops"
                    + " removes a boundary that its spec does not name."),
            "spec:\n  iam:\n    permissionsBoundary: " + arn)
        : new Remarks(
            heading,
            List.of(
                create
                    + "Merge this into your AWSIAMConfiguration, then run clusterawsadm bootstrap iam"
                    + " create-cloudformation-stack --config FILE. clusterawsadm 2.9 and later puts the control"
                    + " plane's boundary on all three roles, and ignores the other two's settings."),
            "spec:\n  controlPlane:\n    permissionsBoundary: " + arn);
  }
}
