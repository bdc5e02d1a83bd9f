/** Slack: messages about findings, and the signed clicks on their buttons. */
@NullMarked
package io.iamend.slack;

import org.jspecify.annotations.NullMarked;
