/** Core: IAM's policy language: ARNs, statements, and evaluation with an unknown result. */
@NullMarked
package io.iamend.policy;

import org.jspecify.annotations.NullMarked;
