package io.iamend.fix;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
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
 * Merges a decision's patch into the file that defines its principal. Statements that are there are
 * never changed: what they lack is added after them.
 */
public final class SpecEditor {
  private static final Pattern YTT_DIRECTIVE = Pattern.compile("(?m)(^|\\s)#@ ?[a-z]");

  private SpecEditor() {}

  /** The decision's lasting fix, where that is an edit to a kops or clusterawsadm file. */
  public static Optional<LastingFix> editableFix(Decision decision) {
    return Optional.ofNullable(decision.patch())
        .map(Patch::lastingFix)
        .filter(fix -> fix.target() != null)
        .filter(
            fix ->
                fix.kind() == LastingFix.Kind.KOPS_ADDITIONAL_POLICIES
                    || fix.kind() == LastingFix.Kind.CAPA_EXTRA_STATEMENTS);
  }

  /** The command that takes the edited file to AWS. */
  public static String applyCommand(Decision decision, String path) {
    String file = Shell.quote(path);
    if (editableFix(decision).orElseThrow().kind() == LastingFix.Kind.CAPA_EXTRA_STATEMENTS) {
      return "clusterawsadm bootstrap iam create-cloudformation-stack --config " + file;
    }
    String cluster = decision.cluster();
    String name = cluster == null ? "" : " --name " + Shell.quote(cluster);
    return "kops replace -f " + file + " && kops update cluster" + name + " --yes";
  }

  /**
   * The file with the patch in it.
   *
   * @throws WrongSpecException where the patch belongs somewhere else
   * @throws InputException where the file is malformed or cannot be edited safely
   */
  public static SpecEdit merge(String text, Decision decision) {
    Patch patch = decision.patch();
    Optional<LastingFix> fix = editableFix(decision);
    if (patch == null || fix.isEmpty()) {
      throw new WrongSpecException(
          "no key of a kops Cluster or an AWSIAMConfiguration reaches this principal");
    }
    List<Node> documents = parse(text);
    Target target = Target.find(documents, decision, fix.get());
    Node document = documents.get(target.document());
    Slot slot = Slot.find(document, target.path());
    ArrayNode written = slot.statements(target);
    Statements held = Statements.read(written);
    List<Statement> lacking = held.lacking(patch.document());
    List<String> warnings = new ArrayList<>(decision.advice().notes());
    if (decision.inferred()) {
      warnings.add(
          "This patch rests on a hint that the caller could choose, such as its user agent.");
    }
    warnings.addAll(target.warnings());
    if (held.deny(patch.document())) {
      warnings.add("A Deny in " + target.location() + " overrides some or all of this patch.");
    }
    if (lacking.isEmpty()) {
      return new SpecEdit(text, target.location(), lacking, warnings);
    }
    ArrayNode added = PolicyJson.writeStatements(lacking);
    ArrayNode intended = written.deepCopy().addAll(added);
    // A new literal block would swallow a deeply indented comment below it; one line cannot.
    for (boolean inline : List.of(false, true)) {
      var insertion =
          new Insertion(new Source(text), Layout.of(document), slot, target.asJsonText(), inline);
      String edited = insertion.of(added).text();
      if (changesOnly(target, intended, documents, edited)) {
        return new SpecEdit(edited, target.location(), lacking, warnings);
      }
    }
    throw new InputException(
        "line %d: %s is laid out in a way that cannot be edited safely; paste the lasting fix by hand"
            .formatted(Yaml.line(slot.value()), target.location()));
  }

  /** Throws an {@link InputException} if no patch at all could go into the file. */
  public static void check(String text) {
    parse(text);
  }

  private static List<Node> parse(String text) {
    List<Node> documents = Yaml.documents(text);
    if (YTT_DIRECTIVE.matcher(text).find()) {
      throw Yaml.template("the file");
    }
    for (Node document : documents) {
      if (Yaml.tree(document).path("sops").has("mac")) {
        throw new InputException("is encrypted with SOPS, whose checksum an edit would break");
      }
    }
    if (documents.stream().noneMatch(Target::mayBeIn)) {
      throw new InputException("holds neither a kops Cluster nor an AWSIAMConfiguration");
    }
    return documents;
  }

  /** The proof: parsed again, the file has the intended statements and is otherwise the same. */
  private static boolean changesOnly(
      Target target, ArrayNode intended, List<Node> before, String edited) {
    try {
      List<Node> after = Yaml.documents(edited);
      return after.size() == before.size()
          && Slot.find(after.get(target.document()), target.path())
              .statements(target)
              .equals(intended)
          && allBut(target, after).equals(allBut(target, before));
    } catch (InputException e) {
      return false;
    }
  }

  private static List<JsonNode> allBut(Target target, List<Node> documents) {
    List<JsonNode> trees = documents.stream().map(Yaml::tree).toList();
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
