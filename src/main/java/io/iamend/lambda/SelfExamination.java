package io.iamend.lambda;

import io.iamend.aws.SelfReport;
import io.iamend.aws.SelfReport.Declared;
import io.iamend.config.Configuration;
import io.iamend.remediation.Deliveries;
import io.iamend.slack.SlackProbe;
import io.iamend.text.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** Makes the {@link SelfReport}. It writes and posts nothing. */
final class SelfExamination {
  private SelfExamination() {}

  static SelfReport of(Wiring wiring) {
    List<Declared> principals = List.of();
    String fault = null;
    boolean hasChannel = wiring.setting("IAMEND_SLACK_CHANNEL").isPresent();
    try {
      Configuration configuration = wiring.configuration();
      principals = Declared.in(configuration);
      hasChannel |= configuration.alerts().slackChannel() != null;
    } catch (InputException e) {
      fault = String.valueOf(e.getMessage());
    }
    return new SelfReport(
        wiring.ports().fence(),
        principals,
        fault,
        slack(wiring, hasChannel),
        shipped(),
        new Deliveries(wiring.ports().store()).failures());
  }

  private static SelfReport.@Nullable Shipped shipped() {
    try {
      return ShippedConfiguration.fromEnvironment().shipped();
    } catch (InputException e) {
      // The report's configuration fault already says why the file cannot be read.
      return null;
    }
  }

  private static SelfReport.@Nullable Slack slack(Wiring wiring, boolean hasChannel) {
    String secretId = wiring.setting("IAMEND_SLACK_SECRET").orElse(null);
    if (secretId == null) {
      return null;
    }
    SlackProbe probe;
    try {
      // A new reader, so that a secret that was mended a moment ago is seen.
      String secret = wiring.secrets().read(secretId);
      probe = SlackProbe.of(ExternalChannels.slackApi(wiring), secret, hasChannel);
    } catch (SdkException | InputException e) {
      probe = new SlackProbe(SlackProbe.Outcome.UNREADABLE_SECRET, String.valueOf(e.getMessage()));
    }
    return new SelfReport.Slack(probe.outcome().code(), probe.detail());
  }
}
