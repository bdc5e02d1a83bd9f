package io.iamend.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the patterns that name principals and actions: a mistyped one would never match. */
final class Patterns {
  private static final Pattern SESSION =
      Pattern.compile("arn:([^:]+):sts::([^:]+):assumed-role/([^/]+)(/.*)?");

  private Patterns() {}

  static String principal(Setting setting) {
    Matcher session = SESSION.matcher(setting.text());
    if (session.matches()) {
      throw setting.error(
          "\"%s\" is a session; did you mean \"arn:%s:iam::%s:role/%s\"?"
              .formatted(setting.text(), session.group(1), session.group(2), session.group(3)));
    }
    if (setting.text().matches("[\\w+=,.@-]+")) {
      throw setting.error(
          "\"%1$s\" is a name, not an ARN; did you mean \"arn:aws:iam::ACCOUNT:role/%1$s\"?"
              .formatted(setting.text()));
    }
    String name = "[\\w+=,.@/*?-]*";
    return setting.matching(
        "\\*[\\w+=,.@/*?:-]*|arn:(aws[a-z-]*\\*?|\\*):iam::"
            + "(\\*|(\\d{12}|[\\d?]*[*?][\\d*?]*):((role|user)/[\\w+=,.@/*?-]|\\*)"
            + name
            + ")",
        "a role or user such as arn:aws:iam::111122223333:role/NAME, where * is allowed");
  }

  static String action(Setting setting) {
    return setting.matching(
        "\\*|[A-Za-z0-9*-]+:[A-Za-z0-9*?]+", "an action such as ec2:DescribeVpcs or ec2:Describe*");
  }

  static String slackChannel(Setting setting) {
    return setting.matching("#?[\\w.-]{1,80}", "a channel id such as C0123ABCD, or \"#name\"");
  }
}
