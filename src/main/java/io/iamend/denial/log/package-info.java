/**
 * CLI: finds denials in logs and pasted errors. Lines lose their decoration and join into entries.
 * An entry is unwrapped into one line, and each AWS error in it becomes a denial, with hints from
 * the wording around it.
 */
@NullMarked
package io.iamend.denial.log;

import org.jspecify.annotations.NullMarked;
