package io.iamend.catalog.importer;

import io.iamend.catalog.ActionNames;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes the file that {@link ActionNames} reads. */
final class ActionNamesFile {
  private ActionNamesFile() {}

  static String text(Path iamReference) {
    Set<String> everyAction =
        ActionNames.SERVICES.stream().map(service -> service + ":*").collect(Collectors.toSet());
    return IamReference.read(iamReference, everyAction).stream()
        .map(
            action ->
                (ActionNames.isWrite(action.accessLevel()) ? "write " : "read ") + action.name())
        .collect(
            Collectors.joining("\n", "# Written by scripts/import-catalog; do not edit.\n", "\n"));
  }
}
