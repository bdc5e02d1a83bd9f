/** Checks that a deployed stack can hear each denial and act on it, and says how to mend a gap. */
@NullMarked
package io.iamend.doctor;

import org.jspecify.annotations.NullMarked;
