/**
 * Core: the decision, from a denial to its diagnosis, verdict, patch and lasting fix, and from a
 * principal's findings to its incidents. Nothing here does I/O.
 */
@NullMarked
package io.iamend.triage;

import org.jspecify.annotations.NullMarked;
