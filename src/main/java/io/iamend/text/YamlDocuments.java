package io.iamend.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * The one YAML loader. It gives nodes, which know their place in the text, or JSON trees. It never
 * builds an object from a tag, so any tag is safe and CloudFormation's {@code !Ref} is accepted.
 */
@Internal
public final class YamlDocuments {
  private static final int MOST_ALIASES = 10_000;
  // Aliases of aliases multiply, so a small file could otherwise fill the heap.
  private static final int MOST_VALUES_FROM_ALIASES = 1_000_000;
  private static final int DEEPEST = 100;

  /** Text that is not YAML. The message is whole; its parts are for callers that word their own. */
  public static final class Invalid extends InputException {
    private static final long serialVersionUID = 1L;

    private final int line;
    private final String problem;

    private Invalid(int line, String problem) {
      super("not valid YAML at line " + line + ": " + problem);
      this.line = line;
      this.problem = problem;
    }

    /** Counted from 1. */
    public int line() {
      return line;
    }

    public String problem() {
      return problem;
    }
  }

  private long valuesLeft;

  private YamlDocuments(long valuesLeft) {
    this.valuesLeft = valuesLeft;
  }

  /** Each document's root, with scalars as they were typed. */
  public static List<Node> nodes(String text) {
    var options = new LoaderOptions();
    options.setTagInspector(tag -> true);
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(MOST_ALIASES);
    // JSON may be indented with tabs, which YAML forbids.
    boolean json = text.stripLeading().startsWith("{") || text.stripLeading().startsWith("[");
    var reader = new StreamReader(json ? text.replace('\t', ' ') : text);
    var composer = new Composer(new ParserImpl(reader, options), new Resolver(), options);
    List<Node> documents = new ArrayList<>();
    try {
      while (composer.checkNode()) {
        documents.add(composer.getNode());
      }
    } catch (MarkedYAMLException e) {
      String problem = (e.getContext() == null ? "" : e.getContext() + ", ") + e.getProblem();
      throw new Invalid(e.getProblemMark().getLine() + 1, problem + hint(problem, text));
    } catch (YAMLException e) {
      throw new Invalid(reader.getLine() + 1, String.valueOf(e.getMessage()));
    }
    return documents;
  }

  /**
   * Each document as a tree, with aliases and merge keys resolved. A repeated key is an error.
   * Decimals stay text, since YAML would read release 1.30 as the number 1.3.
   */
  public static List<JsonNode> trees(String text) {
    var converter = new YamlDocuments((long) text.length() + MOST_VALUES_FROM_ALIASES);
    return nodes(text).stream().map(root -> converter.convert(root, 0)).toList();
  }

  /** The first document as a tree; a missing node if the text has none. */
  public static JsonNode tree(String text) {
    return trees(text).stream().findFirst().orElse(JsonNodeFactory.instance.missingNode());
  }

  private JsonNode convert(Node node, int depth) {
    if (--valuesLeft < 0 || depth > DEEPEST) {
      throw invalid(node, "its aliases expand without end");
    }
    if (node instanceof MappingNode mapping) {
      return convertMapping(mapping, depth);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode array = Json.array();
      sequence.getValue().forEach(item -> array.add(convert(item, depth + 1)));
      return array;
    }
    String value = ((ScalarNode) node).getValue();
    JsonNodeFactory factory = JsonNodeFactory.instance;
    if (node.getTag().equals(Tag.BOOL)) {
      return factory.booleanNode(
          Set.of("true", "yes", "on").contains(value.toLowerCase(Locale.ROOT)));
    }
    // A leading zero marks an account id, which must keep it.
    if (node.getTag().equals(Tag.INT) && value.matches("0|-?[1-9]\\d{0,17}")) {
      return factory.numberNode(Long.parseLong(value));
    }
    return node.getTag().equals(Tag.NULL) ? factory.nullNode() : factory.textNode(value);
  }

  private ObjectNode convertMapping(MappingNode mapping, int depth) {
    ObjectNode object = Json.object();
    List<JsonNode> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      JsonNode value = convert(entry.getValueNode(), depth + 1);
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw invalid(entry.getKeyNode(), "a key must be plain text");
      }
      if (key.getTag().equals(Tag.MERGE)) {
        (value.isArray() ? value : List.of(value)).forEach(merged::add);
      } else if (object.replace(key.getValue(), value) != null) {
        throw invalid(key, "found duplicate key " + key.getValue());
      }
    }
    for (JsonNode base : merged) {
      base.properties().forEach(field -> object.putIfAbsent(field.getKey(), field.getValue()));
    }
    return object;
  }

  private static Invalid invalid(Node node, String problem) {
    return new Invalid(node.getStartMark().getLine() + 1, problem);
  }

  private static String hint(String problem, String text) {
    if (problem.contains("alias")) {
      return " (put quotes around a value that starts with *)";
    }
    // It comes with text pasted from a web page, looks like a space, and is not one to YAML.
    int noBreakSpace = text.indexOf('\u00a0');
    return noBreakSpace < 0
        ? ""
        : " (line %d has a no-break space; type a plain one)"
            .formatted(text.substring(0, noBreakSpace + 1).lines().count());
  }
}
