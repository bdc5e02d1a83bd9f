/**
 * CLI: drafts the configuration that {@code iamend init} prints, from IAM's records and from specs.
 * It calls nothing itself.
 */
@NullMarked
package io.iamend.setup;

import org.jspecify.annotations.NullMarked;
