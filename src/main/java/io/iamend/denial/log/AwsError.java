package io.iamend.denial.log;

import io.iamend.denial.log.DenialMarkers.Kind;
import io.iamend.denial.log.DenialMarkers.Marker;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One error in an entry: a run of markers, such as a code, a stock message and AWS's sentence.
 *
 * @param before the text that leads up to the first marker, in which a program says what it tried
 * @param lead the text between the deciding marker and the one before it, which names the caller
 * @param marker the marker that says most
 * @param after the text from that marker to the next error
 * @param markers the text from the first marker to the deciding one, inclusive
 * @param last whether {@code after} runs to the end of the entry
 */
record AwsError(
    String before, String markers, String lead, Marker marker, String after, boolean last) {
  private static final int LONGEST_BEFORE = 2_048;
  private static final int LONGEST_AFTER = 16_384;

  /** The most text that stands between a code and its message, as in S3's XML. */
  private static final int NEAR = 80;

  private static final Pattern REQUEST_ID = Pattern.compile("(?i)request ?id[:>] ?([\\w-]{8,64}+)");

  static List<AwsError> in(String text) {
    List<List<Marker>> runs = new ArrayList<>();
    List<Marker> run = List.of();
    for (Marker marker : DenialMarkers.in(text)) {
      if (run.isEmpty() || !continues(run.get(run.size() - 1), marker, text)) {
        run = new ArrayList<>();
        runs.add(run);
      }
      run.add(marker);
    }
    List<AwsError> errors = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < runs.size(); i++) {
      List<Marker> markers = runs.get(i);
      int to = i + 1 < runs.size() ? runs.get(i + 1).get(0).start() : text.length();
      errors.add(of(text, from, markers, to));
      from = markers.get(markers.size() - 1).end();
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

  private static boolean continues(Marker previous, Marker marker, String text) {
    int gap = marker.start() - previous.end();
    return switch (previous.kind()) {
      case SENTENCE, SERVICE_REFUSED -> false;
      case NO_CREDENTIALS -> gap < LONGEST_BEFORE;
      case NAMED -> gap < NEAR && marker.kind() == Kind.NAMED && sameAction(previous, marker);
      case REFUSAL, BAD_CREDENTIALS ->
          gap < (marker.kind() == Kind.SENTENCE ? LONGEST_BEFORE : NEAR)
              && !REQUEST_ID.matcher(text).region(previous.end(), marker.start()).find();
    };
  }

  private static boolean sameAction(Marker one, Marker other) {
    return one.action() != null && one.action().equals(other.action());
  }

  private static AwsError of(String text, int from, List<Marker> markers, int to) {
    int deciding = 0;
    for (int i = 1; i < markers.size(); i++) {
      if (markers.get(i).kind().compareTo(markers.get(deciding).kind()) < 0) {
        deciding = i;
      }
    }
    Marker marker = markers.get(deciding);
    // The call that matters in a nested credentials failure is the innermost.
    Marker first =
        markers.stream()
            .filter(s -> s.kind() != Kind.NO_CREDENTIALS)
            .findFirst()
            .orElse(markers.get(0));
    int leadStart = deciding == 0 ? from : markers.get(deciding - 1).end();
    int end = Math.min(to, marker.start() + LONGEST_AFTER);
    return new AwsError(
        text.substring(Math.max(from, first.start() - LONGEST_BEFORE), first.start()),
        text.substring(first.start(), Math.max(first.start(), marker.end())),
        text.substring(Math.max(leadStart, marker.start() - LONGEST_BEFORE), marker.start()),
        marker,
        text.substring(marker.start(), end),
        end == text.length());
  }
}
