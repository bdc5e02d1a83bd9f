package io.iamend.catalog.importer;

import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of an upstream project at one release: a git tag, or a checkout on disk. */
interface SourceTree {
  /** The files at or below this path, in order of name; none where there is no such path. */
  List<String> files(String path);

  String read(String file);

  /** A checkout on disk. */
  record Folder(Path root) implements SourceTree {
    @Override
    public List<String> files(String path) {
      if (!Files.exists(root.resolve(path))) {
        return List.of();
      }
      try (Stream<Path> entries = Files.walk(root.resolve(path))) {
        return entries
            .filter(Files::isRegularFile)
            .map(file -> root.relativize(file).toString())
            .sorted()
            .toList();
      } catch (IOException e) {
        throw new InputException(root.resolve(path) + ": " + TextFiles.describe(e), e);
      }
    }

    @Override
    public String read(String file) {
      return TextFiles.read(root.resolve(file));
    }
  }
}
