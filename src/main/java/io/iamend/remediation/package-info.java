/**
 * Stack: a finding's life: record, approve, apply, revert, sweep and announce. It reaches the
 * outside through small ports, and any step can be repeated, interrupted or run twice at once.
 */
@NullMarked
package io.iamend.remediation;

import org.jspecify.annotations.NullMarked;
