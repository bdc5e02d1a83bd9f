package io.iamend.doctor;

import io.iamend.aws.AwsErrors;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * One check of one thing.
 *
 * @param check a stable code
 * @param account where the thing is, and whose credentials the fix needs
 * @param fix a shell command; every failure has one
 */
record Result(
    String check,
    String account,
    String subject,
    Status status,
    String detail,
    @Nullable String fix) {

  enum Status implements Coded {
    PASS,
    FAIL,
    /** The check could not run, so the gap may be there. */
    UNKNOWN,
    /** Worth knowing, though nothing that is configured depends on it. */
    WARN,
    /** There is nothing to check. */
    SKIPPED;

    boolean isGap() {
      return this == FAIL || this == UNKNOWN;
    }
  }

  /** A check that has yet to be answered. */
  record Question(String check, String account, String subject) {
    Result pass(String detail) {
      return answer(Status.PASS, detail, null);
    }

    Result fail(String detail, String fix) {
      return answer(Status.FAIL, detail, fix);
    }

    Result unknown(String why) {
      return answer(Status.UNKNOWN, "could not check: " + why, null);
    }

    Result unknown(RuntimeException failure) {
      return unknown(
          failure instanceof SdkException sdk
              ? AwsErrors.describe(sdk)
              : String.valueOf(failure.getMessage()));
    }

    Result answer(Status status, String detail, @Nullable String fix) {
      return new Result(check, account, subject, status, detail, fix);
    }

    Result ask(Supplier<Result> checking) {
      return askAll(() -> List.of(checking.get())).get(0);
    }

    /** A call that fails leaves this question open, and the other checks still run. */
    List<Result> askAll(Supplier<List<Result>> checking) {
      try {
        return checking.get();
      } catch (SdkException | InputException e) {
        return List.of(unknown(e));
      }
    }
  }
}
