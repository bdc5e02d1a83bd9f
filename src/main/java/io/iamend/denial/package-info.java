/** Core: reads CloudTrail records and log text into denials. Everything read here is untrusted. */
@NullMarked
package io.iamend.denial;

import org.jspecify.annotations.NullMarked;
