/** Tests of a hub with its spokes, and of the means to tell whether it hears. */
@NullMarked
package io.iamend.fleet;

import org.jspecify.annotations.NullMarked;
