/** CLI: Lists, searches and compares the catalog's entries, for {@code iamend catalog}. */
@NullMarked
package io.iamend.browse;

import org.jspecify.annotations.NullMarked;
