/** Adapter: pull requests that merge an incident's lasting fix into the team's repository. */
@NullMarked
package io.iamend.github;

import org.jspecify.annotations.NullMarked;
