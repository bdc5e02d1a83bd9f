/**
 * CLI: writes the catalog's files from upstream's repositories and from src/main/catalog. Only
 * scripts/import-catalog runs it, so the catalog never changes at run time.
 */
@NullMarked
package io.iamend.catalog.importer;

import org.jspecify.annotations.NullMarked;
