package io.iamend.denial.export;

import io.iamend.denial.Denial;

/** Receives what is read, from several threads at once. Throwing ends the reading. */
public interface Sink {
  void denial(Denial denial);

  /** More records or log entries were read, denials among them. */
  void records(long count);

  /** A record or a whole source could not be read; the text gives its position and the cause. */
  void unreadable(String problem);
}
