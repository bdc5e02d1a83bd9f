package io.iamend.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.aws.AwsErrors;
import io.iamend.remediation.Deliveries;
import io.iamend.remediation.DeliveryFailure;
import io.iamend.remediation.Transition;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import software.amazon.awssdk.core.exception.SdkException;

@Command(
    name = "show",
    description = "Shows incidents or findings, each with its patch, lasting fix and history.")
final class ShowCommand extends StackCommand {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "An incident's or a finding's id.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  private TextOrJson format = TextOrJson.TEXT;

  /** How its announcements went. */
  private record Delivered(@Nullable String pullRequest, List<String> failures) {}

  @Override
  int run(DeployedStack stack) {
    List<StackItem> items = items(stack, ids);
    if (format == TextOrJson.TEXT) {
      out().print(items.stream().map(item -> text(stack, item)).collect(Collectors.joining("\n")));
    } else if (ids.size() == 1) {
      out().println(Json.pretty(json(stack, items.get(0))));
    } else {
      var document = Json.object();
      ArrayNode incidents = document.putArray("incidents");
      ArrayNode findings = document.putArray("findings");
      items.forEach(
          item ->
              (item instanceof StackItem.OfIncident ? incidents : findings).add(json(stack, item)));
      out().println(Json.pretty(document));
    }
    return Main.DONE;
  }

  private String text(DeployedStack stack, StackItem item) {
    var text = new StringBuilder(item.details());
    Delivered delivered = delivered(stack, item);
    if (delivered.pullRequest() != null) {
      text.append(FindingText.row("Pull request", delivered.pullRequest()));
    }
    delivered.failures().forEach(failure -> text.append(FindingText.row("Not sent", failure)));
    List<Transition> history = history(stack, item);
    return text.append(history.isEmpty() ? "" : "\n" + FindingText.history(history)).toString();
  }

  private ObjectNode json(DeployedStack stack, StackItem item) {
    Delivered delivered = delivered(stack, item);
    ObjectNode node = item.toJson().put("pullRequest", delivered.pullRequest());
    node.set("deliveryFailures", Json.array(delivered.failures()));
    node.putArray("history").addAll(history(stack, item).stream().map(Transition::toJson).toList());
    return node;
  }

  private static List<Transition> history(DeployedStack stack, StackItem item) {
    return item.subjects().stream()
        .flatMap(subject -> stack.findings().history(subject).stream())
        .sorted(Comparator.comparing(Transition::at))
        .toList();
  }

  private Delivered delivered(DeployedStack stack, StackItem item) {
    var deliveries = new Deliveries(stack.store());
    String incidentId =
        item instanceof StackItem.OfFinding one ? one.finding().incidentId() : item.id();
    List<String> subjects = Stream.of(incidentId, item.id()).distinct().toList();
    try {
      return new Delivered(
          subjects.stream()
              .flatMap(id -> deliveries.pullRequestOf(id).stream())
              .findFirst()
              .orElse(null),
          subjects.stream()
              .flatMap(id -> deliveries.failuresOf(id).stream())
              .map(DeliveryFailure::describe)
              .distinct()
              .toList());
    } catch (SdkException e) {
      // Credentials that were set up for an earlier release cannot read the outbox.
      if (!AwsErrors.isDenial(e)) {
        throw e;
      }
      printWarning(
          "you may not read the OutboxTable, so pull requests and failed deliveries are left out");
      return new Delivered(null, List.of());
    }
  }
}
