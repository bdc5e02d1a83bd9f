package io.iamend.remediation;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.denial.Caller;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.Denial;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.Optional;

/**
 * One denial as the event queue delivered it to triage.
 *
 * @param messageId names the delivery, to say which must be tried again
 * @param account the account that the event came from, by EventBridge's own word
 */
public record Hearing(String messageId, String account, Denial denial) {
  /** An event can speak only of its own account's principals; any other becomes an outsider. */
  public Hearing {
    if (denial.caller() instanceof Caller.Iam iam && !iam.arn().account().equals(account)) {
      denial =
          new Denial(
              new Caller.Other("AWSAccount", iam.arn().account()),
              denial.action(),
              denial.resource(),
              denial.cause(),
              denial.context(),
              denial.blockingPolicy(),
              null,
              denial.hints(),
              denial.occurrence());
    }
  }

  /**
   * The denial in an EventBridge event, if it holds one.
   *
   * @throws InputException if the event is malformed
   */
  public static Optional<Hearing> read(String messageId, JsonNode event) {
    return CloudTrailRecords.read(event)
        .map(
            denial -> {
              // EventBridge always sets it; a bare record, or an emulator's envelope, has none.
              String account =
                  event.has("account")
                      ? Json.text(event, "account")
                      : denial.occurrence().account();
              if (account == null || !account.matches("\\d{12}")) {
                throw new InputException("the event does not name the account that it came from");
              }
              return new Hearing(messageId, account, denial);
            });
  }

  /** Whose quota it uses. Callers that can choose their own name share one. */
  String source() {
    return denial.caller() instanceof Caller.Iam iam ? iam.arn().uniqueName() : account + "/other";
  }
}
