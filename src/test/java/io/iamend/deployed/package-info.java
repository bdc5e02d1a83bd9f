/** Tests of the deployed path: the template, the real handlers and the CLI, in a sandbox. */
@NullMarked
package io.iamend.deployed;

import org.jspecify.annotations.NullMarked;
