package io.iamend.denial.log;

import io.iamend.denial.Caller;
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

  private record Mention(Denial denial, @Nullable String requestId) {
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

  /** Takes the first reading that names an action, or else the first that has a denial at all. */
  List<Denial> read(List<LogLine> entry) {
    List<Denial> best = List.of();
    for (String text : unwrapper.readings(entry)) {
      List<Denial> denials = read(text, entry.get(0));
      if (denials.stream().anyMatch(denial -> denial.action() != null)) {
        return denials;
      }
      best = best.isEmpty() ? denials : best;
    }
    return best;
  }

  private List<Denial> read(String text, LogLine first) {
    List<AwsError> errors = AwsError.in(text);
    List<Denial> decoded = DecodedText.in(text);
    if (errors.isEmpty() && decoded.isEmpty()) {
      return List.of();
    }
    EntryFacts facts = EntryFacts.of(first.prefix(), text);
    List<Mention> mentions = new ArrayList<>();
    decoded.forEach(denial -> mentions.add(new Mention(ErrorReader.placed(denial, facts), null)));
    for (AwsError error : errors) {
      Mention mention = new Mention(errorReader.read(error, facts), error.requestId());
      // A decoded message is what the bare error beside it had to say.
      if (decoded.isEmpty() || mention.detail() == Detail.STATED) {
        mentions.add(mention);
      }
    }
    return distinct(mentions);
  }

  private static List<Denial> distinct(List<Mention> mentions) {
    // One mention needs no comparing, which spares a pasted error the cost of hashing records.
    if (mentions.size() == 1) {
      return List.of(mentions.get(0).denial());
    }
    List<Denial> denials = new ArrayList<>();
    Set<String> requests = new HashSet<>();
    Set<String> actions = new HashSet<>();
    Set<List<?>> calls = new HashSet<>();
    // A program often names the action itself, and then quotes AWS's sentence with the caller.
    Set<@Nullable String> withCaller = new HashSet<>();
    for (Mention mention : mentions) {
      if (mention.denial().caller() instanceof Caller.Iam) {
        withCaller.add(mention.denial().action());
      }
    }
    for (Detail detail : Detail.values()) {
      for (Mention mention : mentions) {
        if (mention.detail() != detail) {
          continue;
        }
        Denial denial = mention.denial();
        boolean newRequest = mention.requestId() != null && requests.add(mention.requestId());
        boolean told =
            switch (detail) {
              case STATED ->
                  denial.resource() == null
                      && (actions.contains(callerAndAction(denial))
                          || (denial.caller() instanceof Caller.Unnamed
                              && withCaller.contains(denial.action())));
              case INFERRED -> mention.requestId() != null && !newRequest;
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
