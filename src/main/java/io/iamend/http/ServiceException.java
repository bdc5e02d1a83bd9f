package io.iamend.http;

import io.iamend.text.Internal;

/** An outside service failed or refused. The message holds no secret, so it may be logged. */
public class ServiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What a failure means for the next attempt. */
  @Internal
  public enum Kind {
    /** The service did nothing, and may well succeed later. */
    TEMPORARY,
    /** No answer came back, so the service may or may not have acted. */
    ANSWER_LOST,
    /** The service did nothing, and will refuse again until a person mends something. */
    PERMANENT;

    /** The kind of an HTTP status that is not a success. */
    public static Kind ofStatus(int status) {
      if (status == 408 || status == 429 || status == 503) {
        return TEMPORARY;
      }
      return status >= 500 ? ANSWER_LOST : PERMANENT;
    }
  }

  private final Kind kind;

  /** A temporary failure. */
  public ServiceException(String message) {
    this(Kind.TEMPORARY, message);
  }

  public ServiceException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
