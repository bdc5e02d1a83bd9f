/** The decision: from a denial to a verdict, a patch and its lasting fix. Nothing here does I/O. */
@NullMarked
package io.iamend.triage;

import org.jspecify.annotations.NullMarked;
