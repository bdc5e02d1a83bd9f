/**
 * Core: small helpers for JSON, YAML, durations, hashes and spelling that every other package may
 * use.
 */
@NullMarked
package io.iamend.text;

import org.jspecify.annotations.NullMarked;
