/** CLI: works out what a profile needs before any denial: its policies, boundary and report. */
@NullMarked
package io.iamend.plan;

import org.jspecify.annotations.NullMarked;
