package io.iamend.cli;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Variable;
import io.iamend.check.Check;
import io.iamend.check.Holdings;
import io.iamend.check.PolicySources;
import io.iamend.check.PolicyValues;
import io.iamend.plan.Needs;
import io.iamend.plan.Planner;
import io.iamend.policy.PrincipalArn;
import io.iamend.report.Terminal;
import io.iamend.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = {
      "Compares real policies with what a release needs.",
      "Exits 1 if anything is missing or too narrow, so it can gate an upgrade."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private NeedsOptions options;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "A policy, a clusterawsadm template, or the output of"
              + " get-account-authorization-details; - is standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--principal",
      paramLabel = "ARN",
      description = "The role or user. With no --policy, its policies are read from IAM.")
  private @Nullable String principal;

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  @Override
  public Integer call() {
    Holdings read = holdings(options.planner().needs(Bindings.NONE));
    Planner planner = options.plannerFor(read.principal());
    Needs stated = planner.needs(Bindings.NONE);
    Holdings held = options.boundary() ? read.asBoundary() : read;
    Bindings known = held.bindings().with(Variable.CLUSTER, cluster(stated));
    Bindings values = PolicyValues.complete(known, planner.templates(), held.statements());
    var check = new Check(planner.needs(values), held, stated.bindings(), options.boundary());

    for (String notice : check.notices()) {
      spec.commandLine().getErr().println("iamend: " + Terminal.line(notice));
    }
    spec.commandLine()
        .getOut()
        .print(format == TextOrJson.JSON ? check.json() + "\n" : check.text());
    return check.failed() ? Main.GAP_OR_REFUSED : Main.DONE;
  }

  private Holdings holdings(Needs stated) {
    PrincipalArn arn = principal == null ? null : PrincipalArn.of(principal);
    String profile = stated.profile().name();
    if (!files.isEmpty()) {
      return new PolicySources(BundledCatalog.load(), profile, arn, cluster(stated))
          .read(files, System.in);
    }
    if (arn == null) {
      throw new InputException("nothing to check: give --policy FILE or --principal ARN");
    }
    return Holdings.of(LivePrincipal.read(arn), BundledCatalog.load(), profile);
  }

  private static @Nullable String cluster(Needs stated) {
    return stated.bindings().get(Variable.CLUSTER).orElse(null);
  }
}
