package io.iamend.fix;

import io.iamend.text.InputException;
import io.iamend.text.Internal;

/** The edit would give the principal more inline policy than IAM allows. */
@Internal
public final class InlineQuotaException extends InputException {
  private static final long serialVersionUID = 1L;

  InlineQuotaException(String message) {
    super(message);
  }
}
