/**
 * Stack: the functions' entry points, and the wiring from the template's settings to the adapters.
 */
@NullMarked
package io.iamend.lambda;

import org.jspecify.annotations.NullMarked;
