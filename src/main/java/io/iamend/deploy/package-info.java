/**
 * CLI: prepares a deployment for the SAM CLI. It decides which parameters to send, packs the user's
 * configuration into the Lambda jar, and writes the {@code sam deploy} command.
 */
@NullMarked
package io.iamend.deploy;

import org.jspecify.annotations.NullMarked;
