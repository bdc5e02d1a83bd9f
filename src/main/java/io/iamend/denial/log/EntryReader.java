package io.iamend.denial.log;

import io.iamend.denial.Denial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads one log entry. Loggers repeat an error in a field, a summary and a stack trace, not always
 * in full, so each counts once, in the form that says most.
 */
final class EntryReader {
  private final Unwrapper unwrapper;
  private final ErrorReader errorReader;

  /** How much a denial says of its action. */
  private enum Detail {
    STATED,
    INFERRED,
    NONE
  }

  private record Telling(Denial denial, @Nullable String requestId) {
    Detail detail() {
      if (denial.action() == null) {
        return Detail.NONE;
      }
      return denial.hints().actionInferred() ? Detail.INFERRED : Detail.STATED;
    }
  }

  EntryReader(KnownActions known) {
    unwrapper = new Unwrapper(known);
    errorReader = new ErrorReader(known);
  }

  List<Denial> read(List<LogLine> entry) {
    String text = unwrapper.unwrap(entry);
    List<AwsError> errors = AwsError.in(text);
    List<Denial> decoded = DecodedText.in(text);
    if (errors.isEmpty() && decoded.isEmpty()) {
      return List.of();
    }
    Setting setting = Setting.of(entry.get(0).prefix(), text);
    List<Telling> tellings = new ArrayList<>();
    decoded.forEach(denial -> tellings.add(new Telling(ErrorReader.placed(denial, setting), null)));
    for (AwsError error : errors) {
      Telling telling = new Telling(errorReader.read(error, setting), error.requestId());
      // A decoded message is what the bare error beside it had to say.
      if (decoded.isEmpty() || telling.detail() == Detail.STATED) {
        tellings.add(telling);
      }
    }
    return distinct(tellings);
  }

  private static List<Denial> distinct(List<Telling> tellings) {
    List<Denial> denials = new ArrayList<>();
    Set<String> requests = new HashSet<>();
    Set<String> actions = new HashSet<>();
    Set<List<?>> calls = new HashSet<>();
    for (Detail detail : Detail.values()) {
      for (Telling telling : tellings) {
        if (telling.detail() != detail) {
          continue;
        }
        Denial denial = telling.denial();
        boolean newRequest = telling.requestId() != null && requests.add(telling.requestId());
        boolean told =
            switch (detail) {
              case STATED -> denial.resource() == null && actions.contains(callerAndAction(denial));
              case INFERRED -> telling.requestId() != null && !newRequest;
              case NONE -> !denials.isEmpty() && !(newRequest && requests.size() > 1);
            };
        if (!told
            && calls.add(
                Arrays.asList(callerAndAction(denial), denial.resource(), denial.cause()))) {
          actions.add(callerAndAction(denial));
          denials.add(denial);
        }
      }
    }
    return denials;
  }

  private static String callerAndAction(Denial denial) {
    return denial.caller() + " " + denial.action();
  }
}
