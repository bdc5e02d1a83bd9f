package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.text.Shell;
import io.iamend.triage.Decision;
import io.iamend.triage.LastingFix;
import io.iamend.triage.Patch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.Node;

/**
 * Merges a patch into the file that defines its principal.
 *
 * <p>A YAML library would rewrite the whole file, and lose its comments and layout. So the file is
 * parsed only to find positions, and the statements are inserted as text after those that are
 * there. The result is then parsed again, and kept only if it holds the old data plus the new
 * statements. Whatever cannot be checked that way is refused.
 */
public final class SpecEditor {
  private static final Pattern YTT_DIRECTIVE = Pattern.compile("(?m)(^|\\s)#@ ?[a-z]");

  private static final String TERRAFORM_TARGET = "--target=terraform";

  private SpecEditor() {}

  /** The decision's lasting fix, where that is an edit to a kops or clusterawsadm file. */
  public static Optional<LastingFix> editableFix(Decision decision) {
    return Optional.ofNullable(decision.patch())
        .map(Patch::lastingFix)
        .filter(fix -> fix.target() != null && fix.kind().isSpecEdit());
  }

  /** The command that takes the edited file to AWS. */
  public static String applyCommand(Decision decision, String path) {
    String file = Shell.quote(path);
    LastingFix fix = editableFix(decision).orElseThrow();
    if (fix.kind() == LastingFix.Kind.CAPA_EXTRA_STATEMENTS) {
      return "clusterawsadm bootstrap iam create-cloudformation-stack --config " + file;
    }
    String cluster = decision.cluster();
    String name = cluster == null ? "" : " --name " + Shell.quote(cluster);
    // The fix was worded for whatever manages the role, which the decision does not keep.
    String target =
        fix.instructions().contains(TERRAFORM_TARGET)
            ? TERRAFORM_TARGET + " --out=. && terraform apply"
            : "--yes";
    return "kops replace -f " + file + " && kops update cluster" + name + " " + target;
  }

  /**
   * The file with the patch in it.
   *
   * @throws WrongSpecException where the patch belongs somewhere else
   * @throws InputException where the file is malformed or cannot be edited safely
   */
  public static SpecEdit merge(String text, Decision decision) {
    return merge(text, SpecChange.of(decision).orElseThrow(SpecEditor::noKey));
  }

  /** As {@link #merge(String, Decision)}, for statements that may come from several findings. */
  @Internal
  public static SpecEdit merge(String text, SpecChange change) {
    List<Node> documents = parse(text);
    StatementsKey target = StatementsKey.find(documents, change);
    Node document = documents.get(target.document());
    PathInDocument slot = PathInDocument.find(document, target.path());
    target.refuseNewKeyInOverlay(document, slot);
    slot.refuseTemplateBlocks(text, target);
    ArrayNode written = slot.statements(target);
    HeldStatements held = HeldStatements.read(written);
    List<Statement> lacking = held.lacking(change.patch());
    List<String> warnings = new ArrayList<>(change.warnings());
    warnings.addAll(target.warnings());
    if (held.deny(change.patch())) {
      warnings.add("A Deny in " + target.location() + " overrides some or all of this patch.");
    }
    if (lacking.isEmpty()) {
      return new SpecEdit(text, target.location(), lacking, warnings);
    }
    ArrayNode added = PolicyJson.writeStatements(lacking);
    ArrayNode intended = written.deepCopy().addAll(added);
    InlineQuota.require(change, target, intended);
    // A new literal block would swallow a deeply indented comment below it; one line cannot.
    for (boolean inline : List.of(false, true)) {
      var insertion =
          new Insertion(
              new SourceText(text), Layout.of(document), slot, target.asJsonText(), inline);
      String edited = insertion.of(added).text();
      if (changesOnly(target, intended, documents, edited)) {
        return new SpecEdit(edited, target.location(), lacking, warnings);
      }
    }
    throw new InputException(
        "line %d: %s is laid out in a way that cannot be edited safely; paste the lasting fix by hand"
            .formatted(YamlNodes.line(slot.value()), target.location()));
  }

  private static WrongSpecException noKey() {
    return new WrongSpecException(
        "no key of a kops Cluster or an AWSIAMConfiguration reaches this principal");
  }

  /** Throws an {@link InputException} if no patch at all could go into the file. */
  public static void check(String text) {
    parse(text);
  }

  private static List<Node> parse(String text) {
    List<Node> documents = YamlNodes.documents(text);
    if (YTT_DIRECTIVE.matcher(text).find()) {
      throw Templates.refusal("the file");
    }
    for (Node document : documents) {
      if (YamlNodes.tree(document).path("sops").has("mac")) {
        throw new InputException("is encrypted with SOPS, whose checksum an edit would break");
      }
    }
    if (documents.stream().noneMatch(StatementsKey::mayBeIn)) {
      throw new InputException("holds neither a kops Cluster nor an AWSIAMConfiguration");
    }
    return documents;
  }

  /** Whether the edited file, parsed again, has the intended statements and no other change. */
  private static boolean changesOnly(
      StatementsKey target, ArrayNode intended, List<Node> before, String edited) {
    try {
      List<Node> after = YamlNodes.documents(edited);
      return after.size() == before.size()
          && PathInDocument.find(after.get(target.document()), target.path())
              .statements(target)
              .equals(intended)
          && allBut(target, after).equals(allBut(target, before));
    } catch (InputException e) {
      return false;
    }
  }

  private static List<JsonNode> allBut(StatementsKey target, List<Node> documents) {
    List<JsonNode> trees = documents.stream().map(YamlNodes::tree).toList();
    ObjectNode parent = (ObjectNode) trees.get(target.document());
    List<String> path = target.path();
    for (String key : path.subList(0, path.size() - 1)) {
      if (!parent.path(key).isObject()) {
        parent.set(key, Json.object());
      }
      parent = parent.withObjectProperty(key);
    }
    parent.remove(path.get(path.size() - 1));
    return trees;
  }
}
