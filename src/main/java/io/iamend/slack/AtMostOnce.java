package io.iamend.slack;

import io.iamend.http.ServiceException;
import io.iamend.remediation.IncidentChannel.Notes;

/** Sends what Slack cannot be asked about afterwards, such as a webhook's message, at most once. */
final class AtMostOnce {
  private static final String SENT = "sent";

  private AtMostOnce() {}

  /** False where the answer was lost. The post then counts as made, and is not repeated. */
  static boolean send(Runnable post) {
    try {
      post.run();
      return true;
    } catch (ServiceException e) {
      if (e.kind() != ServiceException.Kind.ANSWER_LOST) {
        throw e;
      }
      return false;
    }
  }

  /** The same, and noted under {@code key} beforehand, so that a crash repeats nothing either. */
  static boolean send(Notes notes, String key, Runnable post) {
    if (notes.json().path(SENT).asText().equals(key)) {
      return false;
    }
    notes.json().put(SENT, key);
    try {
      notes.save();
      return send(post);
    } catch (RuntimeException e) {
      notes.json().remove(SENT);
      throw e;
    }
  }
}
