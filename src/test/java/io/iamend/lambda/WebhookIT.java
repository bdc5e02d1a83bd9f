package io.iamend.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.sandbox.Denials;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.slack.FakeSlack;
import io.iamend.slack.FakeSlack.Posted;
import io.iamend.testing.Cli;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A stack that has only an incoming webhook, through the template and the real handlers. */
class WebhookIT {
  private static final String ACTION = "ec2:DescribeInstanceTypes";
  private static final String CONFIGURATION =
      """
      version: 1
      principals:
        - match: arn:aws:iam::123456789012:role/nodes.*
      scopes:
        - {name: ask, principals: ["arn:aws:iam::*:role/nodes.*"], actions: ["ec2:*"], mode: approval}
      approvers:
        - {name: sandbox, iam: ["arn:aws:iam::123456789012:user/sandbox"]}
      """;

  @Test
  void oneAlertGivesTheCommandThatApproves() {
    try (var slack = new FakeSlack();
        Sandbox sandbox =
            Sandbox.builder()
                .configuration(CONFIGURATION)
                .secret("SlackSecretArn", slack.webhookUrl(FakeSlack.CHANNEL))
                .start()) {
      Principal role = Principals.in(sandbox).kopsRole("nodes", "hook.test");
      sandbox.deliver(Denials.of(role, ACTION, "*"));
      sandbox.deliver(Denials.of(role, ACTION, "*"));
      sandbox.runSchedule("SweepFunction");
      assertThat(slack.messages()).singleElement().extracting(Posted::buttons).isEqualTo(List.of());

      String text = slack.messages().get(0).text();
      String command = text.substring(text.indexOf("iamend approve ")).lines().findFirst().get();
      Cli approval = sandbox.cli((command.substring("iamend ".length()) + " --yes").split(" "));
      sandbox.settle();

      assertThat(approval.status()).as(approval.err()).isZero();
      assertThat(Principals.in(sandbox).grantsOf(role)).hasSize(1);
      assertThat(slack.messages())
          .extracting(Posted::text)
          .satisfiesExactly(
              first -> assertThat(first).contains("*Awaiting approval*", ACTION),
              second -> assertThat(second).contains("*Applied*", "iamend revert inc-"));
      assertThat(sandbox.log("NotifierFunction")).doesNotContain("hook-secret");
    }
  }
}
