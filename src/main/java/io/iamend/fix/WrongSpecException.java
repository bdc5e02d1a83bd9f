package io.iamend.fix;

import io.iamend.text.InputException;

/** The file is sound, but it does not define the principal that the patch is for. */
public final class WrongSpecException extends InputException {
  private static final long serialVersionUID = 1L;

  WrongSpecException(String message) {
    super(message);
  }
}
