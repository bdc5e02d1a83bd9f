package io.iamend.report;

import java.util.regex.Pattern;

/** Keeps untrusted text from becoming GitHub-flavoured markup, a link or a mention. */
public final class Markdown {
  /** Markup anywhere, and what would open a list or a rule at the start of a line. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*_\\[\\]<>|~&#$!]|^[-+=](?=[-=]*+$)|(?<=^\\d{1,9})[.)]$");

  /** GitHub links these even when they are escaped; only a code span stops it. */
  private static final Pattern LINKED = Pattern.compile("(?i)://|www\\.|@|#\\d|\\bgh-\\d");

  private Markdown() {}

  /** The text on one line, safe in a paragraph, a heading or a table cell. */
  public static String text(String text) {
    var safe = new StringBuilder();
    for (String word : Terminal.line(text.strip().replace('\n', ' ')).split(" +", -1)) {
      safe.append(safe.isEmpty() ? "" : " ");
      safe.append(
          LINKED.matcher(word).find() ? cell(word) : MARKUP.matcher(word).replaceAll("\\\\$0"));
    }
    return safe.toString();
  }

  /** A code span, outside a table. */
  public static String code(String text) {
    String safe = Terminal.line(text);
    String fence = "`".repeat(longestRunOfBackticks(safe) + 1);
    String pad = safe.isEmpty() || safe.startsWith("`") || safe.endsWith("`") ? " " : "";
    return fence + pad + safe + pad + fence;
  }

  /** A code span in a table cell, where a bare pipe would end the cell. */
  public static String cell(String text) {
    return code(text.replace("\\|", "\\ |")).replace("|", "\\|");
  }

  /** A fenced block that nothing in the text can close. It ends with a line feed. */
  public static String block(String language, String text) {
    String fence = "`".repeat(Math.max(3, longestRunOfBackticks(text) + 1));
    return fence + language + "\n" + Terminal.lines(text) + "\n" + fence + "\n";
  }

  private static int longestRunOfBackticks(String text) {
    int longest = 0;
    int run = 0;
    for (int i = 0; i < text.length(); i++) {
      run = text.charAt(i) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    return longest;
  }
}
