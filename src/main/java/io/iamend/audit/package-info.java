/**
 * CLI: the fleet's audit, which lists the live grants and what each principal lacks, holds beyond
 * its release and has never used. It calls no AWS service itself.
 */
@NullMarked
package io.iamend.audit;

import org.jspecify.annotations.NullMarked;
