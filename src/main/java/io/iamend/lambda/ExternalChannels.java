package io.iamend.lambda;

import io.iamend.github.GitHubChannel;
import io.iamend.http.Secret;
import io.iamend.remediation.Channel;
import io.iamend.remediation.Secrets;
import io.iamend.slack.SlackApi;
import io.iamend.slack.SlackChannel;
import java.util.Optional;

/** The channels outside AWS. Each is off without its secret, and reads that only to deliver. */
final class ExternalChannels {
  private ExternalChannels() {}

  static Optional<Channel> slack(Wiring wiring) {
    return wiring.setting("IAMEND_SLACK_SECRET").map(id -> slack(wiring, wiring.secrets(), id));
  }

  static Optional<Channel> gitHub(Wiring wiring) {
    return wiring.setting("IAMEND_GITHUB_SECRET").map(id -> gitHub(wiring, wiring.secrets(), id));
  }

  static SlackApi slackApi(Wiring wiring) {
    return new SlackApi(
        wiring.setting("IAMEND_SLACK_API_URL").orElse(SlackApi.DEFAULT_URL), wiring.clock());
  }

  private static Channel slack(Wiring wiring, Secrets secrets, String secretId) {
    var settings =
        new SlackChannel.Settings(
            wiring.setting("IAMEND_SLACK_CHANNEL").orElse(null),
            wiring.setting("IAMEND_SLACK_BUTTONS").orElse("").equals("true"),
            wiring.stack());
    return new SlackChannel(
        slackApi(wiring),
        () -> secrets.read(secretId),
        () -> wiring.configuration().alerts(),
        settings,
        wiring.clock());
  }

  private static Channel gitHub(Wiring wiring, Secrets secrets, String secretId) {
    return new GitHubChannel(
        () -> Secret.stored("the GitHub secret", secrets.read(secretId), "token"),
        wiring::configuration,
        wiring.clock());
  }
}
