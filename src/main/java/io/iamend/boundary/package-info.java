/**
 * CLI: fits what several roles need into one permissions boundary, and measures what a boundary
 * admits and what it cuts off.
 */
@NullMarked
package io.iamend.boundary;

import org.jspecify.annotations.NullMarked;
