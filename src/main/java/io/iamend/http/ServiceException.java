package io.iamend.http;

/** An outside service failed or refused. The message holds no secret, so it may be logged. */
public class ServiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ServiceException(String message) {
    super(message);
  }
}
