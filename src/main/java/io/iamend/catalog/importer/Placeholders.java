package io.iamend.catalog.importer;

import io.iamend.policy.Condition;
import io.iamend.text.InputException;
import java.util.List;
import java.util.regex.Pattern;

/** Replaces the values that upstream's tests made up with the catalog's variables. */
final class Placeholders {
  private record Swap(Pattern found, String replacement) {
    Swap(String found, String replacement) {
      this(Pattern.compile(found), replacement);
    }
  }

  private static final String BUCKET = "(?:placeholder-(?:read|write)-bucket|kops-tests)";
  private static final List<Swap> SWAPS =
      List.of(
          new Swap("^arn:aws(-test)?:", "arn:{{partition}}:"),
          new Swap(":::" + BUCKET + "$", ":::{{state-bucket}}"),
          new Swap(
              ":::" + BUCKET + "/(?:clusters\\.example\\.com/|tests/)?[^/]+/",
              ":::{{state-store}}/{{cluster}}/"),
          new Swap(":(role|instance-profile)/nodes\\.[\\w.-]+$", ":$1/{{node-role}}"),
          new Swap("hostedzone/Z\\w+$", "hostedzone/{{dns-zone}}"),
          new Swap("^key-id-\\d$", "{{kms-key}}"),
          new Swap("\\.us-test-1\\.", ".{{region}}."),
          new Swap(
              "/\\*\\.cluster-api-provider-aws\\.sigs\\.k8s\\.io$",
              "/{{name-prefix}}*{{name-suffix}}"),
          new Swap("^alias/cluster-api-provider-aws-\\*$", "alias/{{kms-alias-prefix}}*"),
          new Swap(":::cluster-api-provider-aws-\\*$", ":::{{bucket-prefix}}*"));
  private static final Pattern LEFT_OVER =
      Pattern.compile("example|placeholder|test|FAKE|k8s\\.local|custom|\\d{12}|-\\d\\b");

  private Placeholders() {}

  static String resource(String text) {
    String swapped = text;
    for (Swap swap : SWAPS) {
      swapped = swap.found().matcher(swapped).replaceAll(swap.replacement());
    }
    if (LEFT_OVER.matcher(swapped).find()) {
      throw new InputException(
          "\"" + text + "\" holds a test's own value; add it to the importer's Placeholders");
    }
    return swapped;
  }

  static Condition condition(Condition test) {
    boolean namesCluster =
        test.key().endsWith("Tag/KubernetesCluster") && !test.operator().equals("Null");
    return new Condition(
        test.operator(),
        resource(test.key()),
        namesCluster
            ? List.of("{{cluster}}")
            : test.values().stream().map(Placeholders::resource).toList());
  }
}
