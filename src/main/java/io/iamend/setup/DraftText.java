package io.iamend.setup;

import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.catalog.Recognizer;
import io.iamend.catalog.Release;
import io.iamend.catalog.Variable;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.Arn;
import io.iamend.policy.Glob;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a draft as YAML, with a comment on everything that was guessed. */
final class DraftText {
  /** The values that an entry can declare, beside the state store. */
  private static final List<Variable> DECLARED =
      List.of(
          Variable.DNS_ZONE,
          Variable.REGION,
          Variable.NAME_PREFIX,
          Variable.NAME_SUFFIX,
          Variable.KMS_ALIAS_PREFIX,
          Variable.BUCKET_PREFIX,
          Variable.KMS_KEY,
          Variable.DISCOVERY_BUCKET);

  private static final Pattern SESSION =
      Pattern.compile("arn:([^:]+):sts::(\\d{12}):assumed-role/([^/]+)/([^/]+)");

  private final List<DraftEntry> entries;
  private final List<String> notes;
  private final @Nullable String caller;
  private final List<String> lines = new ArrayList<>();

  DraftText(List<DraftEntry> entries, List<String> notes, @Nullable String caller) {
    this.entries = entries;
    this.notes = notes;
    this.caller = caller;
  }

  String yaml() {
    lines.add("# Drafted by `iamend init`; docs/configuration.md describes every key.");
    lines.add("# Nothing here is automatic. Check each line that says \"guessed\", and then run:");
    lines.add("#   iamend deploy --config iamend.yaml" + deployArguments());
    notes.forEach(note -> lines.add(comment(note)));
    lines.addAll(List.of("version: 1", "", "principals:"));
    entries.forEach(this::principal);
    lines.add("# A CAPA controller or a kops operator can have any name. Add one like this:");
    lines.add("#  - match: arn:aws:iam::111122223333:user/NAME");
    lines.add("#    profile: capa/controllers");
    scope();
    approver();
    return String.join("\n", lines) + "\n";
  }

  private String deployArguments() {
    List<String> spokes =
        entries.stream()
            .map(entry -> entry.members().get(0).arn().account())
            .filter(
                account -> callerArn().filter(own -> !own.account().equals(account)).isPresent())
            .distinct()
            .sorted()
            .toList();
    return (scoped().isEmpty() ? "" : " --enable-writes")
        + (spokes.isEmpty() ? "" : " MemberAccounts=" + String.join(",", spokes));
  }

  private void principal(DraftEntry entry) {
    FoundPrincipal first = entry.members().get(0);
    first
        .disagreements()
        .forEach(sentence -> lines.add("  " + comment("Check this one. " + sentence)));
    lines.add("  - match: " + scalar(entry.match()));
    entry.profile().ifPresent(profile -> lines.add("    profile: " + profile.name()));
    // With its signs in dispute, a role is better described by nothing than by a wrong value.
    if (!first.disagreements().isEmpty()) {
      return;
    }
    setting("cluster", entry.values().get(Variable.CLUSTER));
    release(entry);
    List<String> features = entry.features();
    if (features != null) {
      String source =
          entry.isFromSpec() ? "" : "  # guessed from the policies; add any that it has gained";
      lines.add("    features: [" + String.join(", ", features) + "]" + source);
    }
    setting("stateStore", entry.values().get(Variable.STATE_STORE).map(store -> "s3://" + store));
    for (Variable variable : DECLARED) {
      setting(PrincipalEntry.keyFor(variable), entry.values().get(variable));
    }
  }

  private void release(DraftEntry entry) {
    List<Release> fitting = entry.fittingReleases();
    Optional<Release> release = entry.release();
    if (release.isPresent()) {
      String reason = "from the spec's kubernetesVersion";
      if (!fitting.isEmpty()) {
        reason =
            "from the policies"
                + (fitting.size() == 1 ? "" : ", which fit back to " + fitting.get(0));
      }
      lines.add(
          "    release: %s  # guessed %s; write the one that you run"
              .formatted(release.get(), reason));
    } else if (!entry.members().get(0).profile().releases().isEmpty()) {
      lines.add("    # release: not known, so the newest is assumed; write the one that you run");
    }
  }

  private void setting(String key, Optional<String> value) {
    value.ifPresent(text -> lines.add("    " + key + ": " + scalar(text)));
  }

  private void scope() {
    List<String> principals = scoped();
    lines.add("");
    if (principals.isEmpty()) {
      lines.add("# A scope needs a principal and an approver. Without one, iamend only suggests.");
    }
    String start = principals.isEmpty() ? "#" : "";
    lines.add("scopes:");
    lines.add(start + "  - name: ask-first");
    lines.add(start + "    principals:");
    for (String principal :
        principals.isEmpty() ? List.of("arn:aws:iam::111122223333:role/NAME") : principals) {
      lines.add(start + "      - " + scalar(principal));
    }
    lines.add(start + "    actions: [\"*\"]");
    lines.add(start + "    mode: approval");
  }

  /** Without the roles that CAPA creates for EKS, to which iamend never writes. */
  private List<String> scoped() {
    List<String> matches =
        entries.stream()
            .filter(
                entry ->
                    entry.members().stream()
                        .noneMatch(one -> Recognizer.isCapaEksRole(one.arn().name(), one.record())))
            .filter(entry -> approverArn().isPresent())
            .map(DraftEntry::match)
            .toList();
    return matches.stream()
        .filter(
            one ->
                matches.stream().noneMatch(wider -> !wider.equals(one) && Glob.covers(wider, one)))
        .toList();
  }

  private void approver() {
    String arn = approverArn().orElse(null);
    lines.addAll(List.of("", "approvers:"));
    if (arn == null) {
      lines.add("#  - name: NAME");
      lines.add("#    iam: [arn:aws:iam::111122223333:user/NAME]");
      return;
    }
    String who =
        arn.contains(":role/")
            ? "anyone who can assume the role that ran init"
            : "whoever ran init";
    lines.add("  - name: " + scalar(arn.substring(arn.lastIndexOf('/') + 1)));
    lines.add("    iam: [" + quoted(arn) + "]  # guessed: " + who);
    lines.add("    # slack: [U0123ABCD]  # your Slack member id, to approve with a button");
  }

  /**
   * Identity Center names a session after its person, so that session can be an approver. Other
   * session names change with every sign-in, so there the role has to be.
   */
  private Optional<String> approverArn() {
    Matcher session = SESSION.matcher(String.valueOf(caller));
    if (!session.matches()) {
      return callerArn().filter(arn -> arn.resource().startsWith("user/")).map(Arn::toString);
    }
    return Optional.of(
        session.group(3).startsWith("AWSReservedSSO_")
            ? session.group()
            : session.replaceFirst("arn:$1:iam::$2:role/$3"));
  }

  private Optional<Arn> callerArn() {
    return Optional.ofNullable(caller).flatMap(Arn::parse);
  }

  /** Names and tags come from IAM, so a line break in one must not end the comment. */
  private static String comment(String text) {
    return "# " + text.replaceAll("[\\p{Cc}\\u2028\\u2029]", " ");
  }

  /** Plain where YAML could take it for nothing but text. */
  private static String scalar(String text) {
    boolean plain =
        text.matches("[A-Za-z][\\w./:*@+=-]*[\\w*]")
            && !text.matches("(?i)null|true|false|yes|no|on|off");
    return plain ? text : quoted(text);
  }

  /** A JSON string is a YAML one too. */
  private static String quoted(String text) {
    return Json.compact(TextNode.valueOf(text));
  }
}
