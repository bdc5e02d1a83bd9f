package io.iamend.triage;

import io.iamend.policy.PolicyDocument;
import org.jspecify.annotations.Nullable;

/**
 * Catalog statements bound to one principal, with where they come from and how to keep them.
 *
 * @param since the earliest upstream release known to have the permission
 */
public record Patch(
    PolicyDocument document, LastingFix lastingFix, @Nullable String since, String source) {}
