package io.iamend.denial.log;

import org.jspecify.annotations.Nullable;

/**
 * The call behind an error in which AWS names no action.
 *
 * @param evidence where the action came from, in words
 */
record ImpliedCall(@Nullable String action, @Nullable String resource, @Nullable String evidence) {
  static final ImpliedCall UNKNOWN = new ImpliedCall(null, null, null);
}
