package io.iamend.triage;

import io.iamend.catalog.Permission;
import java.util.List;

/** What the catalog has to offer for one denial. */
sealed interface CatalogAnswer permits CatalogAnswer.Forms, Refusal {
  /** The forms of the grant to use, narrowed to the denied action. */
  record Forms(List<Permission> permissions, PatchVariables values) implements CatalogAnswer {}
}
