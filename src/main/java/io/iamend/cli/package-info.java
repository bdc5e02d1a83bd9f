/** The command line: argument parsing and wiring, with no logic of its own. */
@NullMarked
package io.iamend.cli;

import org.jspecify.annotations.NullMarked;
