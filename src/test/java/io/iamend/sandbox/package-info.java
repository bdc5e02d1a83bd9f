/** The harness of the integration tests: the deployed stack in an emulator, and its templates. */
@NullMarked
package io.iamend.sandbox;

import org.jspecify.annotations.NullMarked;
