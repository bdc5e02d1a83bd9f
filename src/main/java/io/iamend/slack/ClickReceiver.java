package io.iamend.slack;

import io.iamend.http.Secret;
import io.iamend.remediation.ReplayGuard;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The public end of a click. Slack waits three seconds, so this only checks the request and hands
 * it on, still signed, for a {@link ClickPerformer}.
 */
public record ClickReceiver(
    Supplier<Secret> signingSecret,
    ReplayGuard guard,
    Consumer<String> handOn,
    InstantSource clock) {
  private static final Duration WINDOW = Duration.ofMinutes(5);

  /** What became of a request. */
  public enum Result implements Coded {
    ACCEPTED(200),
    IGNORED(200),
    MALFORMED(400),
    BAD_SIGNATURE(401),
    STALE(401),
    REPLAYED(409);

    private final int httpStatus;

    Result(int httpStatus) {
      this.httpStatus = httpStatus;
    }

    public int httpStatus() {
      return httpStatus;
    }
  }

  public Result receive(SignedRequest request) {
    if (!request.isWellFormed() || !request.isSignedWith(signingSecret.get())) {
      return Result.BAD_SIGNATURE;
    }
    if (!request.isWithin(WINDOW, clock.instant())) {
      return Result.STALE;
    }
    try {
      if (Click.read(request).isEmpty()) {
        return Result.IGNORED;
      }
    } catch (InputException e) {
      return Result.MALFORMED;
    }
    String token = "slack-received " + request.signature();
    if (!guard.firstUse(token, request.sentAt().plus(WINDOW.multipliedBy(2)))) {
      return Result.REPLAYED;
    }
    handOn.accept(request.toJson());
    return Result.ACCEPTED;
  }
}
