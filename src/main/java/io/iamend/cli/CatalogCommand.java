package io.iamend.cli;

import io.iamend.browse.Answer;
import io.iamend.browse.ReleaseDiff;
import io.iamend.browse.Search;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.config.ConfigurationReader;
import io.iamend.report.Terminal;
import io.iamend.text.Json;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

@Command(name = "catalog", description = "Lists the profiles, or searches their permissions.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CatalogCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "PROFILE|ACTION",
      description = "Such as kops/node, ec2:CreateTags, 'iam:*' or snapshot. Give both to narrow.")
  private List<String> terms = new ArrayList<>();

  @Option(
      names = "--release",
      paramLabel = "V",
      description = "Default: the newest for a profile, and all for an action.")
  private @Nullable String release;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "A configuration that adds profiles or permissions.")
  private @Nullable Path config;

  @Option(
      names = "--format",
      paramLabel = "text|json",
      scope = ScopeType.INHERIT,
      description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  @Override
  public Integer call() {
    return print(Search.run(catalog(), terms, release));
  }

  @Command(name = "diff", description = "Shows what an upgrade adds to a profile and drops.")
  int diff(
      @Parameters(paramLabel = "PROFILE", description = "Such as kops/node.") String profile,
      @Parameters(paramLabel = "FROM", description = "The current release.") String from,
      @Parameters(paramLabel = "TO", description = "The release to move to.") String to) {
    return print(ReleaseDiff.of(catalog().profile(profile), from, to));
  }

  private Catalog catalog() {
    Catalog bundled = BundledCatalog.load();
    return config == null ? bundled : ConfigurationReader.read(config, bundled).catalog();
  }

  private int print(Answer answer) {
    answer.notices().forEach(notice -> spec.commandLine().getErr().println("iamend: " + notice));
    PrintWriter out = spec.commandLine().getOut();
    if (format == TextOrJson.JSON) {
      out.println(Json.pretty(answer.json()));
    } else {
      answer.lines().forEach(line -> out.println(Terminal.line(line)));
    }
    return Main.DONE;
  }
}
