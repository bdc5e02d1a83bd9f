package io.iamend.cli;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.iamend.aws.AwsClients;
import io.iamend.aws.SelfReport;
import io.iamend.doctor.Hub;
import io.iamend.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.cloudformation.model.Parameter;
import software.amazon.awssdk.services.cloudformation.model.Stack;
import software.amazon.awssdk.services.cloudformation.model.StackStatus;
import software.amazon.awssdk.services.cloudformation.model.Tag;
import software.amazon.awssdk.services.cloudformation.model.TemplateStage;

/** The stack that {@code deploy} is about to update, as it is now. */
final class ExistingStack {
  private final AwsClients clients;
  private final Stack stack;

  private ExistingStack(AwsClients clients, Stack stack) {
    this.clients = clients;
    this.stack = stack;
  }

  /** Empty where the deployment will create the stack. */
  static Optional<ExistingStack> find(AwsClients clients, String name) {
    try {
      var cloudFormation = clients.build(CloudFormationClient.builder());
      return of(clients, cloudFormation.describeStacks(r -> r.stackName(name)).stacks().get(0));
    } catch (CloudFormationException e) {
      if ("ValidationError".equals(e.awsErrorDetails().errorCode())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static Optional<ExistingStack> of(AwsClients clients, Stack stack) {
    String name = stack.stackName();
    // A first change set that was declined leaves an empty stack in this state.
    if (stack.stackStatus() == StackStatus.REVIEW_IN_PROGRESS) {
      return Optional.empty();
    }
    if (stack.stackStatus() == StackStatus.ROLLBACK_COMPLETE) {
      throw new InputException(
          ("the first deployment of %1$s failed, and CloudFormation cannot update such a stack. Run"
                  + " `sam delete --stack-name %1$s`, and deploy again")
              .formatted(name));
    }
    var existing = new ExistingStack(clients, stack);
    if (!existing.parameters().keySet().containsAll(List.of("WritablePrincipals", "AlertEmail"))) {
      throw new InputException(
          "the stack \"%s\" is not an iamend hub, and would be replaced; name another with --stack"
              .formatted(name));
    }
    return Optional.of(existing);
  }

  /** The region of the environment or the profile. Unlike the SDK's default, it calls nothing. */
  static Optional<String> configuredRegion() {
    try {
      var providers =
          new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider());
      return Optional.of(providers.getRegion().id());
    } catch (SdkClientException e) {
      return Optional.empty();
    }
  }

  Map<String, String> parameters() {
    return stack.parameters().stream()
        .collect(
            Collectors.toMap(
                Parameter::parameterKey, one -> Objects.toString(one.parameterValue(), "")));
  }

  /** Without AWS's own tags, which nobody may set. */
  Map<String, String> tags() {
    return stack.tags().stream()
        .filter(tag -> !tag.key().startsWith("aws:"))
        .collect(Collectors.toMap(Tag::key, Tag::value));
  }

  /**
   * The template before its transforms. They put parameters' values into the functions, so they
   * must run again for a new value to take effect.
   */
  String template() {
    return clients
        .build(CloudFormationClient.builder())
        .getTemplate(r -> r.stackName(stack.stackName()).templateStage(TemplateStage.ORIGINAL))
        .templateBody();
  }

  /** How the version and the configuration will change. A broken stack must still be deployable. */
  List<String> changesTo(Path file, String text) {
    SelfReport.Shipped deployed;
    try {
      deployed =
          new Hub(clients, stack.stackName(), key -> Optional.empty(), this::output)
              .selfReport()
              .shipped();
    } catch (SdkException | InputException e) {
      deployed = null;
    }
    if (deployed == null) {
      return List.of("Configuration: " + file + " (the stack did not say what it replaces)");
    }
    List<String> lines = new ArrayList<>();
    if (!deployed.version().equals(SelfReport.thisVersion())) {
      lines.add("Version: " + deployed.version() + " -> " + SelfReport.thisVersion());
    }
    List<String> before = deployed.configuration().lines().toList();
    var difference = DiffUtils.diff(before, text.lines().toList());
    lines.add("Configuration: " + file + (difference.getDeltas().isEmpty() ? ", unchanged" : ""));
    UnifiedDiffUtils.generateUnifiedDiff("deployed", file.toString(), before, difference, 2)
        .forEach(line -> lines.add("  " + line));
    return lines;
  }

  private String output(String key) {
    return stack.outputs().stream()
        .filter(output -> output.outputKey().equals(key))
        .map(Output::outputValue)
        .findFirst()
        .orElseThrow(() -> new InputException("the stack has no output " + key));
  }
}
