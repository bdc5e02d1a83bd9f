/** CLI: decides a stream of denials and folds it into a report, in bounded memory. */
@NullMarked
package io.iamend.explain;

import org.jspecify.annotations.NullMarked;
