/**
 * Adapter: calls to web APIs that carry a secret: over TLS, with no redirects, and within rate
 * limits.
 */
@NullMarked
package io.iamend.http;

import org.jspecify.annotations.NullMarked;
