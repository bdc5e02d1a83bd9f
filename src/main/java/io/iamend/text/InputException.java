package io.iamend.text;

/** Bad usage, configuration or input. The message is for the user and names the cause. */
public class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The same fault, placed in a file or another source. */
  public InputException in(String source) {
    return new InputException(source + ": " + getMessage(), this);
  }
}
