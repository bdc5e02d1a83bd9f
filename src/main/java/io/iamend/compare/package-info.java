/**
 * Core: compares a principal's policies with what a release grants, and reads from those policies
 * the release, features and values that they were made for. Nothing here does I/O.
 */
@NullMarked
package io.iamend.compare;

import org.jspecify.annotations.NullMarked;
