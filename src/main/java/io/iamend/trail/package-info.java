/**
 * Reads CloudTrail where AWS keeps it: a trail's bucket and the event history. For the CLI only.
 */
@NullMarked
package io.iamend.trail;

import org.jspecify.annotations.NullMarked;
