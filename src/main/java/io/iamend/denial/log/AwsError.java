package io.iamend.denial.log;

import io.iamend.denial.log.Signs.Kind;
import io.iamend.denial.log.Signs.Sign;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One error in an entry: a run of signs, such as a code, a stock message and AWS's sentence.
 *
 * @param before the text that leads up to the first sign, in which a program says what it tried
 * @param lead the text between the deciding sign and the one before it, which names the caller
 * @param sign the sign that says most
 * @param after the text from that sign to the next error
 * @param signs the text from the first sign to the deciding one, inclusive
 * @param last whether {@code after} runs to the end of the entry
 */
record AwsError(String before, String signs, String lead, Sign sign, String after, boolean last) {
  private static final int LONGEST_BEFORE = 2_048;
  private static final int LONGEST_AFTER = 16_384;

  /** The most text that stands between a code and its message, as in S3's XML. */
  private static final int NEAR = 80;

  private static final Pattern REQUEST_ID = Pattern.compile("(?i)request ?id[:>] ?([\\w-]{8,64}+)");

  static List<AwsError> in(String text) {
    List<List<Sign>> runs = new ArrayList<>();
    List<Sign> run = List.of();
    for (Sign sign : Signs.in(text)) {
      if (run.isEmpty() || !continues(run.get(run.size() - 1), sign, text)) {
        run = new ArrayList<>();
        runs.add(run);
      }
      run.add(sign);
    }
    List<AwsError> errors = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < runs.size(); i++) {
      List<Sign> signs = runs.get(i);
      int to = i + 1 < runs.size() ? runs.get(i + 1).get(0).start() : text.length();
      errors.add(of(text, from, signs, to));
      from = signs.get(signs.size() - 1).end();
    }
    return errors;
  }

  /** SDK v2 puts the id before the code, and v1 after the message. */
  @Nullable String requestId() {
    Matcher id = REQUEST_ID.matcher(before.endsWith("api error ") ? tail(before, 120) : after);
    return id.find() ? id.group(1) : null;
  }

  static String tail(String text, int length) {
    return text.substring(Math.max(0, text.length() - length));
  }

  private static boolean continues(Sign previous, Sign sign, String text) {
    int gap = sign.start() - previous.end();
    return switch (previous.kind()) {
      case SENTENCE, SERVICE_REFUSED -> false;
      case NO_CREDENTIALS -> gap < LONGEST_BEFORE;
      case NAMED -> gap < NEAR && sign.kind() == Kind.NAMED && sameAction(previous, sign);
      case REFUSAL, BAD_CREDENTIALS ->
          gap < (sign.kind() == Kind.SENTENCE ? LONGEST_BEFORE : NEAR)
              && !REQUEST_ID.matcher(text).region(previous.end(), sign.start()).find();
    };
  }

  private static boolean sameAction(Sign one, Sign other) {
    return one.action() != null && one.action().equals(other.action());
  }

  private static AwsError of(String text, int from, List<Sign> signs, int to) {
    int deciding = 0;
    for (int i = 1; i < signs.size(); i++) {
      if (signs.get(i).kind().compareTo(signs.get(deciding).kind()) < 0) {
        deciding = i;
      }
    }
    Sign sign = signs.get(deciding);
    // The call that matters in a nested credentials failure is the innermost.
    Sign first =
        signs.stream()
            .filter(s -> s.kind() != Kind.NO_CREDENTIALS)
            .findFirst()
            .orElse(signs.get(0));
    int leadStart = deciding == 0 ? from : signs.get(deciding - 1).end();
    int end = Math.min(to, sign.start() + LONGEST_AFTER);
    return new AwsError(
        text.substring(Math.max(from, first.start() - LONGEST_BEFORE), first.start()),
        text.substring(first.start(), Math.max(first.start(), sign.end())),
        text.substring(Math.max(leadStart, sign.start() - LONGEST_BEFORE), sign.start()),
        sign,
        text.substring(sign.start(), end),
        end == text.length());
  }
}
