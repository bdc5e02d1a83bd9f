package io.iamend.catalog.importer;

import io.iamend.catalog.CapaRole;
import io.iamend.policy.Condition;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the values that upstream's tests made up, or that its pages leave blank, with the
 * catalog's variables.
 */
final class Placeholders {
  private record Swap(Pattern found, String replacement) {
    Swap(String found, String replacement) {
      this(Pattern.compile(found), replacement);
    }
  }

  private static final Swap PARTITION = new Swap("^arn:aws(-test)?:", "arn:{{partition}}:");
  private static final String BUCKET = "(?:placeholder-(?:read|write)-bucket|kops-tests)";
  private static final List<Swap> TEST_VALUES =
      List.of(
          PARTITION,
          new Swap(":::" + BUCKET + "$", ":::{{state-bucket}}"),
          new Swap(
              ":::" + BUCKET + "/(?:clusters\\.example\\.com/|tests/)?[^/]+/",
              ":::{{state-store}}/{{cluster}}/"),
          new Swap(":(role|instance-profile)/nodes\\.[\\w.-]+$", ":$1/{{node-role}}"),
          new Swap("hostedzone/Z\\w+$", "hostedzone/{{dns-zone}}"),
          new Swap("^key-id-\\d$", "{{kms-key}}"),
          new Swap("\\.us-test-1\\.", ".{{region}}."),
          new Swap(
              "/\\*" + Pattern.quote(CapaRole.DEFAULT_SUFFIX) + "$",
              "/{{name-prefix}}*{{name-suffix}}"),
          new Swap("^alias/cluster-api-provider-aws-\\*$", "alias/{{kms-alias-prefix}}*"),
          new Swap(":::cluster-api-provider-aws-\\*$", ":::{{bucket-prefix}}*"));

  static final Placeholders OF_FIXTURES =
      new Placeholders(
          TEST_VALUES,
          "example|placeholder|test|FAKE|k8s\\.local|custom|\\d{12}|-\\d\\b",
          "a test's own value; add it to the importer's Placeholders");

  private final List<Swap> swaps;
  private final Pattern leftOver;
  private final String advice;

  private Placeholders(List<Swap> swaps, String leftOver, String advice) {
    this.swaps = swaps;
    this.leftOver = Pattern.compile(leftOver);
    this.advice = advice;
  }

  /**
   * For an add-on's policy. A variable with a prefix, as in ${aws:username}, is IAM's and stays.
   */
  static Placeholders ofAddOn(Map<String, String> values) {
    List<Swap> swaps = new ArrayList<>();
    values.forEach(
        (theirs, ours) ->
            swaps.add(new Swap(Pattern.quote(theirs), Matcher.quoteReplacement(ours))));
    swaps.add(PARTITION);
    return new Placeholders(
        swaps,
        "\\$(?!\\{[a-z0-9]+:\\w)|<|\\d{12}|(?i:example)",
        "a placeholder or a sample value; add it to \"values\"");
  }

  String text(String text) {
    String swapped = text;
    for (Swap swap : swaps) {
      swapped = swap.found().matcher(swapped).replaceAll(swap.replacement());
    }
    if (leftOver.matcher(swapped).find()) {
      throw new InputException("\"" + text + "\" holds " + advice);
    }
    return swapped;
  }

  Condition condition(Condition test) {
    boolean namesCluster =
        test.key().matches(".*Tag/(KubernetesCluster|elbv2\\.k8s\\.aws/cluster)")
            && !test.operator().equals("Null");
    return new Condition(
        test.operator(),
        text(test.key()),
        namesCluster ? List.of("{{cluster}}") : test.values().stream().map(this::text).toList());
  }
}
