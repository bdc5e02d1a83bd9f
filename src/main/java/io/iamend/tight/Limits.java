package io.iamend.tight;

import io.iamend.catalog.Bindings;
import io.iamend.text.InputException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user knows that lets a policy be tighter.
 *
 * @param bindings with a cluster, a CAPA role is held to that one cluster's resources
 * @param passRolePath an IAM path, such as {@code /capa/}, that holds the only roles to be passed
 */
public record Limits(Bindings bindings, @Nullable String passRolePath) {
  private static final Pattern PATH = Pattern.compile("(/[\\w+=,.@-]{1,128}){1,16}/");

  public static final Limits NONE = new Limits(Bindings.NONE, null);

  public Limits {
    if (passRolePath != null && !PATH.matcher(passRolePath).matches()) {
      throw new InputException(
          "\"" + passRolePath + "\" is not a path for roles; expected one such as /cluster-api/");
    }
  }
}
