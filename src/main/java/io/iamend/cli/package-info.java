/** CLI: the arguments of each command, and the wiring behind it. */
@NullMarked
package io.iamend.cli;

import org.jspecify.annotations.NullMarked;
