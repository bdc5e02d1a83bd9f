package io.iamend.config;

import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Recognition;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Variable;
import io.iamend.policy.IamRecord;
import io.iamend.text.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A bare list of an account's principals, as a configuration that grants nothing. It needs only
 * names and tags. It remains for programs that call it: {@code iamend init} also reads the
 * policies, and prints a fuller draft.
 *
 * @param recognised how many principals it lists
 */
public record ConfigurationDraft(String yaml, int recognised) {
  private static final String FORM =
      """
      # Drafted by `iamend init`; docs/configuration.md describes every key.
      # Check each principal, and fill in what IAM cannot tell. With no scopes, iamend only suggests.
      version: 1

      principals:%s
      # A CAPA controller or a kops operator can be any role or user. Add those that are missing:
      #  - match: arn:aws:iam::111122223333:user/NAME
      #    profile: capa/controllers

      scopes:
      #  - name: ask-first
      #    principals: [%s]
      #    actions: ["*"]
      #    mode: approval

      approvers:
      #  - name: your-name
      #    iam: [%s]
      """;

  /** Drafts from every role and user of the account; {@code caller} is offered as an approver. */
  public static ConfigurationDraft of(Catalog catalog, List<IamRecord> account, String caller) {
    List<IamRecord> known =
        account.stream()
            .filter(record -> !record.arn().isManagedByAws())
            .filter(record -> recognize(catalog, record).isPresent())
            .sorted(Comparator.comparing(record -> record.arn().toString()))
            .toList();
    String entries =
        known.stream()
            .map(record -> entry(record, recognize(catalog, record).orElseThrow()))
            .collect(Collectors.joining("", "\n", ""));
    String example =
        known.isEmpty() ? "arn:aws:iam::111122223333:role/NAME" : known.get(0).arn().toString();
    String yaml = FORM.formatted(entries.stripTrailing(), quoted(example), quoted(caller));
    ConfigurationReader.parse(yaml, "the draft", catalog);
    return new ConfigurationDraft(yaml, known.size());
  }

  private static Optional<Recognition> recognize(Catalog catalog, IamRecord record) {
    return Recognizer.recognize(catalog, record.arn().name(), record);
  }

  private static String entry(IamRecord record, Recognition found) {
    var entry = new StringBuilder();
    entry.append("  - match: ").append(quoted(record.arn().toString())).append('\n');
    entry.append("    profile: ").append(found.profile());
    entry.append("   # by its ").append(found.basis().code().replace('-', ' ')).append('\n');
    for (Variable variable :
        List.of(Variable.CLUSTER, Variable.NAME_PREFIX, Variable.NAME_SUFFIX)) {
      String value = found.bindings().get(variable).orElse("");
      if (!value.isEmpty()) {
        entry.append("    %s: %s\n".formatted(PrincipalEntry.keyFor(variable), quoted(value)));
      }
    }
    if (found.profile().startsWith("kops/")) {
      entry.append("    # release: what `kops version` prints\n");
      entry.append("    # stateStore: s3://BUCKET\n");
    } else {
      entry.append("    # release: what `clusterawsadm version` prints\n");
    }
    return entry.toString();
  }

  /** A JSON string is a YAML one too, and stays text even where it looks like a number. */
  private static String quoted(String text) {
    return Json.compact(TextNode.valueOf(text));
  }
}
