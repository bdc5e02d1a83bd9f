/**
 * CLI: reads from AWS for {@code explain}: a trail's bucket, the event history, and what {@code
 * --live} adds.
 */
@NullMarked
package io.iamend.trail;

import org.jspecify.annotations.NullMarked;
