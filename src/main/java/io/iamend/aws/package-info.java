/** Adapters from iamend's ports to AWS's services. */
@NullMarked
package io.iamend.aws;

import org.jspecify.annotations.NullMarked;
