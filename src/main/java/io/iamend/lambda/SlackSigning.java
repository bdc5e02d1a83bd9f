package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.http.Secret;
import io.iamend.remediation.Secrets;
import io.iamend.slack.SignedRequest;
import java.net.URLEncoder;
import java.util.function.Supplier;

/** The app's signing secret, which only the two functions that handle clicks can read. */
final class SlackSigning {
  private SlackSigning() {}

  static Supplier<Secret> secret(Wiring wiring) {
    Secrets secrets = wiring.secrets();
    // Priming drops settings named SECRET. It keeps this one, and answers it from memory.
    String id = wiring.required("IAMEND_SLACK_SIGNING_ARN");
    return () -> Secret.stored("the Slack signing secret", secrets.read(id), "signingSecret");
  }

  /** A click for {@link Priming}. It has no response_url, so nothing is sent to Slack. */
  static SignedRequest rehearsedClick(Wiring offline) {
    String payload =
        """
        {"type": "block_actions", "user": {"id": "U0PRIMING"},
         "actions": [{"action_id": "revert", "value": "priming:0:"}]}""";
    return SignedRequest.sign(
        secret(offline).get(),
        offline.clock().instant(),
        "payload=" + URLEncoder.encode(payload, UTF_8));
  }
}
