/**
 * Finds denials in logs and pasted errors. Lines lose their decoration and join into entries; an
 * entry is unwrapped into one line; each AWS error in it becomes a denial, with hints from the
 * wording around it.
 */
@NullMarked
package io.iamend.denial.log;

import org.jspecify.annotations.NullMarked;
