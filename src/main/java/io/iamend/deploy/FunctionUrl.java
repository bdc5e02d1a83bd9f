package io.iamend.deploy;

import java.util.regex.Pattern;

/**
 * The template's one function URL, which takes Slack's clicks. Some regions have no function URLs,
 * and CloudFormation there may refuse a template that names one even under a false condition. So a
 * stack without Slack's buttons is deployed without it.
 */
final class FunctionUrl {
  /** The parameter that turns the buttons on. */
  static final String PARAMETER = "SlackSigningSecretArn";

  /** The property and the output, each with the lines that are indented under it. */
  private static final Pattern LINES =
      Pattern.compile("(?m)^( +)(?:FunctionUrlConfig|SlackRequestUrl):.*\\R(?:\\1 .*\\R?)*");

  private FunctionUrl() {}

  static String removeFrom(String template) {
    return LINES.matcher(template).replaceAll("");
  }

  static boolean wasRemovedFrom(String template) {
    return template.contains("SlackRequestFunction:") && !LINES.matcher(template).find();
  }
}
