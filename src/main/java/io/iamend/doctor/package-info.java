/**
 * CLI: the checks behind {@code iamend doctor}. They find out whether a deployed stack would hear
 * each principal's denials and could mend them, and give the command for each gap.
 */
@NullMarked
package io.iamend.doctor;

import org.jspecify.annotations.NullMarked;
