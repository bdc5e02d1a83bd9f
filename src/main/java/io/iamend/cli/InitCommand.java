package io.iamend.cli;

import io.iamend.aws.AwsClients;
import io.iamend.aws.IamInventory;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.ConfigurationDraft;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.sts.StsClient;

@Command(
    name = "init",
    description = "Drafts a configuration from the kops and CAPA principals in the account.")
final class InitCommand extends AwsCommand {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the draft to this new file (default: standard output).")
  private @Nullable Path output;

  @Override
  void checkArguments() {
    if (output != null && Files.exists(output)) {
      throw new InputException(output + " exists already; name a new file, and merge the two");
    }
  }

  @Override
  int run(AwsClients clients) {
    String caller = clients.build(StsClient.builder()).getCallerIdentity().arn();
    var principals = new IamInventory(clients.iam()).principals();
    var draft = ConfigurationDraft.of(BundledCatalog.load(), principals, caller);
    if (output == null) {
      out().print(draft.yaml());
    } else {
      write(output, draft.yaml());
    }
    err()
        .printf(
            "iamend: %d of the account's %d roles and users belong to kops or CAPA%n",
            draft.recognised(), principals.size());
    return Main.DONE;
  }

  private static void write(Path file, String yaml) {
    try {
      Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new InputException("cannot write " + file + ": " + TextFiles.describe(e), e);
    }
  }
}
