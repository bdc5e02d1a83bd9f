/** What a profile needs, known beforehand: its policies, its boundary and its audit report. */
@NullMarked
package io.iamend.plan;

import org.jspecify.annotations.NullMarked;
