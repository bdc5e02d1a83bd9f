/** The maintainer's tool that turns upstream's test fixtures and our overlay into the catalog. */
@NullMarked
package io.iamend.catalog.importer;

import org.jspecify.annotations.NullMarked;
