package io.iamend.policy;

import io.iamend.text.Coded;
import io.iamend.text.InputException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An IAM role or user, never a session. Its parts hold only the characters that IAM allows in
 * names, so they are safe in a policy or a command.
 *
 * @param path starts and ends with a slash
 */
public record PrincipalArn(String partition, String account, Kind kind, String path, String name) {
  private static final Pattern FORM =
      Pattern.compile(
          "arn:(aws[a-z-]{0,20}):iam::(\\d{12}):(role|user)"
              + "(/|/[\\w+=,.@/-]{1,510}/)([\\w+=,.@-]{1,64})");

  /** The two kinds of principal that can hold an inline policy of their own. */
  public enum Kind implements Coded {
    ROLE(10_240),
    USER(2_048);

    private final int inlineQuota;

    Kind(int inlineQuota) {
      this.inlineQuota = inlineQuota;
    }

    /** Characters, without white space, that all of a principal's inline policies share. */
    public int inlineQuota() {
      return inlineQuota;
    }
  }

  public PrincipalArn {
    String text = format(partition, account, kind, path, name);
    if (!FORM.matcher(text).matches() || name.contains("/")) {
      throw notAPrincipal(text);
    }
  }

  public static Optional<PrincipalArn> parse(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    Kind kind = match.group(3).equals("role") ? Kind.ROLE : Kind.USER;
    return Optional.of(
        new PrincipalArn(match.group(1), match.group(2), kind, match.group(4), match.group(5)));
  }

  public static PrincipalArn of(String text) {
    return parse(text).orElseThrow(() -> notAPrincipal(text));
  }

  /** Service-linked and IAM Identity Center roles, which only AWS may change. */
  public boolean isManagedByAws() {
    return path.startsWith("/aws-service-role/")
        || path.startsWith("/aws-reserved/")
        || (kind == Kind.ROLE
            && (name.startsWith("AWSReservedSSO_") || name.startsWith("AWSServiceRoleFor")));
  }

  /** Tells principals apart as IAM does: without the path, and whatever the name's case. */
  public String uniqueName() {
    return account + "/" + kind.code() + "/" + name.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return format(partition, account, kind, path, name);
  }

  private static String format(
      String partition, String account, Kind kind, String path, String name) {
    return "arn:" + partition + ":iam::" + account + ":" + kind.code() + path + name;
  }

  private static InputException notAPrincipal(String text) {
    return new InputException(
        "\"" + text + "\" is not an IAM role or user; expected arn:aws:iam::ACCOUNT:role/NAME");
  }
}
