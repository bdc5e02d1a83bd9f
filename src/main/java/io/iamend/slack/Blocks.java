package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.report.Terminal;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Block Kit within Slack's limits. Text from outside goes in as plain text or as code, never as
 * markup, so it can mention nobody and link nowhere.
 */
final class Blocks {
  /** Slack documents no total, and has been seen to refuse messages of about 13,000 characters. */
  static final int MESSAGE_LIMIT = 12_000;

  static final int MOST_BLOCKS = 50;
  static final int SECTION_LIMIT = 3_000;

  /** This leaves room in a section for a listing's title and fences. */
  private static final int LONGEST_LINE = SECTION_LIMIT - 100;

  private static final int HEADER_LIMIT = 150;
  private static final int FIELD_LIMIT = 300;
  private static final String FENCE = "```";
  private static final String WARNING_SIGN = "⚠ ";
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`\n]+`");
  private static final Pattern MARKS = Pattern.compile("[`*~_]|&lt;|&gt;");
  private static final Pattern MEMBER_ID = Pattern.compile("[UW][A-Z0-9]{2,30}");
  private static final Pattern PLAIN_ADDRESS = Pattern.compile("https?://[\\w.:/%~-]{1,300}");

  private Blocks() {}

  static ObjectNode header(String text) {
    return block("header").set("text", plain(text, HEADER_LIMIT));
  }

  static ObjectNode paragraph(String text, int limit) {
    return block("section").set("text", plain(text, limit));
  }

  /**
   * Sentences in which commands stand between backticks, shown with those as code. Anything that
   * Slack could take for other markup is shown as plain text instead.
   */
  static ObjectNode prose(String text, int limit) {
    String marked = escapeMarkup(Terminal.lines(text));
    String outsideCode = CODE_SPAN.matcher(marked).replaceAll("");
    boolean safe =
        !text.isBlank() && marked.length() <= limit && !MARKS.matcher(outsideCode).find();
    return safe ? section(marked) : paragraph(text, limit);
  }

  /** The caller vouches for the markup, and passes all else through {@link #code}. */
  static ObjectNode section(String markup) {
    return block("section").set("text", markup(markup));
  }

  /** Lines of markup, over as many sections as it takes. Each line must fit one. */
  static List<ObjectNode> sections(List<String> lines) {
    List<ObjectNode> sections = new ArrayList<>();
    var part = new StringBuilder();
    for (String line : lines) {
      if (part.length() + line.length() > SECTION_LIMIT) {
        sections.add(section(part.toString().stripTrailing()));
        part.setLength(0);
      }
      part.append(line).append('\n');
    }
    sections.add(section(part.toString().stripTrailing()));
    return sections;
  }

  static ObjectNode warning(String note) {
    return prose(WARNING_SIGN + note, SECTION_LIMIT);
  }

  /** Whether {@link #warning} shows all of the note. */
  static boolean fitsAWarning(String note) {
    return inert(WARNING_SIGN + note).length() <= SECTION_LIMIT;
  }

  static ObjectNode footer(String markup) {
    return block("context").set("elements", Json.array().add(markup(markup)));
  }

  static ObjectNode fields(Map<String, String> values) {
    ArrayNode fields = Json.array();
    values.forEach(
        (label, value) -> fields.add(markup("*" + label + "*\n" + code(value, FIELD_LIMIT))));
    return block("section").set("fields", fields);
  }

  static ObjectNode actions(List<ObjectNode> buttons) {
    return block("actions").set("elements", Json.array().addAll(buttons));
  }

  /** All of the text, as code, over as many sections as it takes. The title may be empty. */
  static List<ObjectNode> listing(String title, String text) {
    List<ObjectNode> sections = new ArrayList<>();
    String heading = title.isEmpty() ? "" : "*" + title + "*\n";
    String rest = escape(Terminal.lines(text));
    while (!rest.isEmpty()) {
      int end = cut(rest, SECTION_LIMIT - heading.length() - 2 * (FENCE.length() + 1));
      int lineEnd = rest.lastIndexOf('\n', end - 1);
      end = end < rest.length() && lineEnd > 0 ? lineEnd + 1 : end;
      String part = rest.substring(0, end);
      sections.add(
          section(heading + FENCE + "\n" + part + (part.endsWith("\n") ? "" : "\n") + FENCE));
      rest = rest.substring(end);
      heading = "";
    }
    return sections;
  }

  /** Whether {@link #listing} can show the text without cutting any of its lines in two. */
  static boolean keepsLinesWhole(String text) {
    return escape(Terminal.lines(text)).lines().allMatch(line -> line.length() <= LONGEST_LINE);
  }

  static String code(String text, int limit) {
    return "`"
        + shorten(escape(Terminal.line(text.isBlank() ? "none" : text.strip())), limit)
        + "`";
  }

  /** A sentence inside markup. Slack has no escapes for its marks, so look-alikes replace them. */
  static String words(String text, int limit) {
    String unmarked = text.replace('*', '∗').replace('~', '∼').replace('`', '\'');
    return shorten(escape(Terminal.line(unmarked)), limit);
  }

  /** Notifies the member. Anything but a member's id is shown as code. */
  static String mention(String memberId) {
    return MEMBER_ID.matcher(memberId).matches() ? "<@" + memberId + ">" : code(memberId, 60);
  }

  /** An address that could break out of a link is shown as code. */
  static String link(String address, String label) {
    return PLAIN_ADDRESS.matcher(address).matches()
        ? "<" + address + "|" + label + ">"
        : label + ": " + code(address, FIELD_LIMIT);
  }

  /** For a message's top-level text, in which Slack would link a bare address. */
  static String unmarked(String text, int limit) {
    return shorten(escape(Terminal.line(text).replace("://", ": //")), limit);
  }

  static ObjectNode plain(String text, int limit) {
    return Json.object()
        .put("type", "plain_text")
        .put("text", shorten(inert(text.isBlank() ? "-" : text), limit))
        .put("emoji", false);
  }

  /** For plain text, which has no escapes: angle brackets become their look-alikes. */
  private static String inert(String text) {
    return Terminal.lines(text).replace('<', '‹').replace('>', '›');
  }

  // Slack has no escape for a backtick, so JSON's is used, which leaves a policy's meaning intact.
  private static String escape(String text) {
    return escapeMarkup(text).replace("`", "\\u0060");
  }

  private static String escapeMarkup(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  static int size(List<ObjectNode> blocks) {
    return blocks.stream().mapToInt(block -> Json.compact(block).length() + 1).sum();
  }

  private static String shorten(String text, int limit) {
    return text.length() <= limit ? text : text.substring(0, cut(text, limit - 1)) + "…";
  }

  /** The furthest place to cut that splits neither a character nor an entity. */
  private static int cut(String text, int limit) {
    if (text.length() <= limit) {
      return text.length();
    }
    int entity = text.lastIndexOf('&', limit - 1);
    if (entity > limit - "&amp;".length() && text.indexOf(';', entity) >= limit) {
      return entity;
    }
    return Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
  }

  // Without verbatim, Slack turns bare addresses and @names into links and mentions.
  private static ObjectNode markup(String text) {
    return Json.object().put("type", "mrkdwn").put("text", text).put("verbatim", true);
  }

  private static ObjectNode block(String type) {
    return Json.object().put("type", type);
  }
}
