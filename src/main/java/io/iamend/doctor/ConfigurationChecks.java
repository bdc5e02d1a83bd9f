package io.iamend.doctor;

import io.iamend.aws.SelfReport;
import io.iamend.aws.SelfReport.Shipped;
import io.iamend.config.Approver;
import io.iamend.config.Configuration;
import io.iamend.config.Scope;
import io.iamend.config.Terms;
import io.iamend.doctor.Result.Question;
import io.iamend.doctor.Result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whether the configuration, the stack's parameters and the files at hand agree with each other.
 */
final class ConfigurationChecks {
  private final Hub hub;

  ConfigurationChecks(Hub hub) {
    this.hub = hub;
  }

  /** {@code localText} is the text of the user's own file, where there is one. */
  List<Result> deployed(@Nullable Shipped shipped, @Nullable String localText) {
    String own = SelfReport.thisVersion();
    if (shipped == null) {
      String detail =
          "the stack runs a release too old to report its scopes and approvers, so those were not checked";
      return List.of(question("version").answer(Status.WARN, detail, Fixes.deployFile(hub)));
    }
    List<Result> results = new ArrayList<>();
    results.add(
        shipped.version().equals(own)
            ? question("version").pass("the stack and this command are both " + own)
            : question("version")
                .answer(
                    Status.WARN,
                    "the stack runs %s, and this command is %s".formatted(shipped.version(), own),
                    Fixes.deployFile(hub)));
    if (localText != null) {
      String file = hub.files().configuration().toString();
      results.add(
          new Shipped(own, localText).digest().equals(shipped.digest())
              ? question("deployed-file").pass(file + " is what is deployed")
              : question("deployed-file")
                  .answer(
                      Status.WARN,
                      file + " differs from the deployed configuration; deploy shows how, and asks",
                      Fixes.deployFile(hub)));
    }
    return results;
  }

  /** Whether anything that a scope covers could be granted. With no scope there is no question. */
  List<Result> scopes(Configuration configuration) {
    if (configuration.scopes().isEmpty()) {
      return List.of(
          question("writes")
              .answer(Status.SKIPPED, "there is no scope, so iamend only suggests", null));
    }
    List<Result> results = new ArrayList<>();
    results.add(
        hub.fence().writable().isEmpty()
            ? question("writes")
                .fail(
                    "writes are off, so nothing is granted under the scope "
                        + names(configuration.scopes()),
                    Fixes.enableWrites(hub))
            : question("writes").pass("they are on"));
    if (configuration.approvers().isEmpty()) {
      boolean needed =
          configuration.scopes().stream().anyMatch(scope -> scope.mode() == Scope.Mode.APPROVAL);
      String detail = "`approvers` is empty, so nobody can approve a patch. Add someone";
      results.add(
          question("approvers")
              .answer(needed ? Status.FAIL : Status.WARN, detail, Fixes.deployFile(hub)));
    } else {
      slackApprovers(configuration).ifPresent(results::add);
    }
    return results;
  }

  private Optional<Result> slackApprovers(Configuration configuration) {
    if (hub.parameter("SlackSecretArn").isEmpty()) {
      return Optional.empty();
    }
    Question question = question("slack-approvers");
    List<String> inSlack =
        configuration.approvers().stream()
            .filter(one -> !one.slack().isEmpty())
            .map(Approver::name)
            .toList();
    List<Scope> unmet =
        configuration.scopes().stream()
            .filter(scope -> !new Terms(List.of(scope)).areMetBy(inSlack))
            .toList();
    if (hub.parameter("SlackSigningSecretArn").isEmpty()) {
      String detail =
          "Slack's messages have no buttons, so approvals need `iamend approve`"
              + (inSlack.isEmpty() ? "; nor does any approver have a `slack` member id" : "");
      return Optional.of(
          question.answer(
              Status.WARN,
              detail,
              Fixes.deployFile(hub) + " SlackSigningSecretArn=YOUR_SECRET_ARN"));
    }
    if (unmet.isEmpty()) {
      return Optional.of(question.pass("every scope can be approved in Slack"));
    }
    String detail =
        inSlack.isEmpty()
            ? "no approver has a `slack` member id, so every click is refused. Add one"
            : "too few approvers have a `slack` member id to meet the scope "
                + names(unmet)
                + " in Slack alone";
    return Optional.of(
        question.answer(
            inSlack.isEmpty() ? Status.FAIL : Status.WARN, detail, Fixes.deployFile(hub)));
  }

  private Question question(String check) {
    return new Question(check, hub.account(), hub.name());
  }

  private static String names(List<Scope> scopes) {
    return scopes.stream().map(Scope::name).collect(Collectors.joining(" or "));
  }
}
