/** What kops and CAPA grant to each kind of principal, and how to tell which kind one is. */
@NullMarked
package io.iamend.catalog;

import org.jspecify.annotations.NullMarked;
