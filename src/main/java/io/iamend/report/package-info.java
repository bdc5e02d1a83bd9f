/**
 * CLI: incidents and findings for people to read, as text, Markdown or HTML. Findings quote
 * untrusted input, so each format has one class that keeps such text from acting as anything but
 * text.
 */
@NullMarked
package io.iamend.report;

import org.jspecify.annotations.NullMarked;
