package io.iamend.slack;

import io.iamend.http.Secret;
import io.iamend.remediation.Operations;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.ReplayGuard;
import io.iamend.remediation.Telemetry;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Carries out a click that a {@link ClickReceiver} handed on. It checks Slack's signature again, so
 * the right to send to the queue or to invoke the function is no way to speak for a member.
 */
public record ClickPerformer(
    Supplier<Secret> signingSecret,
    ReplayGuard guard,
    Operations operations,
    SlackApi api,
    Telemetry telemetry,
    InstantSource clock) {
  /** This allows for the receiver's five minutes, and for a few retries from the queue. */
  private static final Duration WINDOW = Duration.ofMinutes(15);

  /** Throws only while the click is still unused, so that it can be tried again. */
  public void perform(String handedOn) {
    Secret secret = signingSecret.get();
    SignedRequest request;
    Optional<Click> click;
    try {
      request = SignedRequest.fromJson(handedOn);
      click = request.isSignedWith(secret) ? Click.read(request) : Optional.empty();
    } catch (InputException e) {
      drop("malformed");
      return;
    }
    if (click.isEmpty()) {
      drop("not-a-signed-click");
    } else if (!request.isWithin(WINDOW, clock.instant())) {
      drop("stale");
      tell(click.get(), "Nothing was done: the click arrived too late. Please click again.");
    } else if (guard.firstUse(
        "slack-performed " + request.signature(), request.sentAt().plus(WINDOW.multipliedBy(2)))) {
      tell(click.get(), outcomeOf(click.get()));
    } else {
      drop("replayed");
    }
  }

  private String outcomeOf(Click click) {
    String id = click.command().target();
    try {
      Outcome outcome = operations.perform(click.member(), click.command());
      return (outcome.accepted() ? "" : "Refused: ") + outcome.message();
    } catch (RuntimeException e) {
      telemetry.failure("slack-click-failed", id, e);
      return "iamend could not finish that. If the message does not change, click again, or look"
          + " with: iamend show "
          + id;
    }
  }

  private void tell(Click click, String text) {
    String responseUrl = click.responseUrl();
    try {
      if (responseUrl != null) {
        api.respond(responseUrl, Message.of(text));
      }
    } catch (RuntimeException e) {
      telemetry.failure("slack-answer-failed", click.command().target(), e);
    }
  }

  private void drop(String reason) {
    telemetry.log("slack-click-refused", Map.of("level", "WARN", "reason", reason));
    telemetry.count(Telemetry.Metric.REFUSED_COMMANDS, 1);
  }
}
