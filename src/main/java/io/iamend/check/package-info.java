/** CLI: the {@code check} command's inputs and reports. The comparison is in {@code compare}. */
@NullMarked
package io.iamend.check;

import org.jspecify.annotations.NullMarked;
