package io.iamend.slack;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.slack.SlackProbe.Outcome;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlackProbeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          xoxb-sandbox                                  | true  | ACCEPTED
          {"botToken": "xoxb-sandbox", "channel": "C1"} | false | ACCEPTED
          xoxb-sandbox                                  | false | NO_CHANNEL
          xoxb-revoked                                  | true  | BAD_SECRET
          {"botToken": "xoxb-cut                        | true  | BAD_SECRET
          http://hooks.example.com/xoxb-in-the-clear    | true  | BAD_SECRET
          https://hooks.example.com/xoxb-hook           | false | WEBHOOK
          """)
  void saysWhatIsWrongWithoutPostingOrQuotingTheSecret(
      String secret, boolean hasChannel, Outcome outcome) {
    try (var slack = new FakeSlack()) {
      SlackProbe probe = SlackProbe.of(api(slack), secret, hasChannel);

      assertThat(probe.outcome()).isEqualTo(outcome);
      assertThat(probe.detail()).doesNotContain("xoxb");
      assertThat(slack.messages()).isEmpty();
    }
  }

  @Test
  void anOutageIsNotTakenForABadToken() {
    try (var slack = new FakeSlack()) {
      slack.goDown();

      assertThat(SlackProbe.of(api(slack), FakeSlack.TOKEN, true).outcome())
          .isEqualTo(Outcome.NO_ANSWER);
    }
  }

  private static SlackApi api(FakeSlack slack) {
    return new SlackApi(slack.apiUrl(), Clock.systemUTC());
  }
}
