package io.iamend.policy;

import org.jspecify.annotations.Nullable;

/**
 * One authorization question.
 *
 * @param resource an ARN, {@code *} for an action that takes none, or null where it is unknown
 */
public record Request(String action, @Nullable String resource, RequestContext context) {}
