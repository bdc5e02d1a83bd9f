/** Pull requests that merge a finding's lasting fix into the team's repository. */
@NullMarked
package io.iamend.github;

import org.jspecify.annotations.NullMarked;
