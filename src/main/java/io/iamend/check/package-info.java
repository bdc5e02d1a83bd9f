/** Compares a principal's real policies with what a release needs. */
@NullMarked
package io.iamend.check;

import org.jspecify.annotations.NullMarked;
