package io.iamend.cli;

import io.iamend.plan.Plan;
import io.iamend.plan.PlanFormat;
import io.iamend.plan.Planner;
import io.iamend.plan.Remarks;
import io.iamend.report.Terminal;
import io.iamend.text.Coded;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code iamend policy}. */
@Command(
    name = "policy",
    abbreviateSynopsis = true,
    description =
        "Prints the policy that a principal of kops, CAPA, EKS or an add-on needs, its boundary, or a report.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  iamend policy capa/controllers --tight --format terraform",
      "  iamend policy addon/aws-load-balancer-controller --release 2.13.0",
      "  iamend policy kops/control-plane --from cluster.yaml --dns-zone Z0123456789",
      "  iamend policy kops/node --from cluster.yaml --dns-zone Z0123456789 --boundary"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PolicyCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private NeedsOptions options;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "json (the default), cloudformation or terraform; markdown or html for a report.")
  private String format = "json";

  @Override
  public Integer call() {
    PlanFormat chosen = Coded.parse(PlanFormat.class, "format", format);
    Planner planner = options.planner();
    Plan plan = options.boundary() ? planner.boundary() : planner.policies();
    PrintWriter out = spec.commandLine().getOut();
    out.print(chosen.render(plan));
    out.flush();
    // A report holds the remarks itself.
    if (!chosen.isReport()) {
      plan.remarks().forEach(this::tell);
    }
    return Main.DONE;
  }

  private void tell(Remarks remarks) {
    PrintWriter err = spec.commandLine().getErr();
    err.println();
    err.println(remarks.heading() + ":");
    remarks.points().forEach(point -> err.println("- " + Terminal.line(point)));
    if (remarks.snippet() != null) {
      err.print(remarks.snippet().indent(4));
    }
  }
}
