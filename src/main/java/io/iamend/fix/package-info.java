/**
 * Core: merges a patch into a kops cluster spec or an AWSIAMConfiguration, and leaves every other
 * byte of the file as it was. Nothing here does I/O.
 */
@NullMarked
package io.iamend.fix;

import org.jspecify.annotations.NullMarked;
