/** Adapter: Slack messages about incidents, and the signed clicks on their buttons. */
@NullMarked
package io.iamend.slack;

import org.jspecify.annotations.NullMarked;
