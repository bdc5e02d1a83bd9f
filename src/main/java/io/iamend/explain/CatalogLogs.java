package io.iamend.explain;

import io.iamend.catalog.Catalog;
import io.iamend.denial.log.LogReader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A log reader that knows the catalog's actions, made on first use: exports rarely need one. */
public final class CatalogLogs implements Supplier<LogReader> {
  private final Catalog catalog;
  private @Nullable LogReader reader;

  public CatalogLogs(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public synchronized LogReader get() {
    if (reader == null) {
      reader = new LogReader(catalog.actions());
    }
    return reader;
  }
}
