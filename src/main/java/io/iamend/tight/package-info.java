/**
 * Core: narrows upstream's permissions to the resources that a cluster owns, and says what that
 * costs.
 */
@NullMarked
package io.iamend.tight;

import org.jspecify.annotations.NullMarked;
