package io.iamend.denial.export;

import io.iamend.text.TextFiles;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;

/** Finds the sources in a file or a directory tree. */
public final class LocalSources {
  private LocalSources() {}

  /** Whether the file or folder is one of a trail's digests, which hold hashes and no records. */
  public static boolean isDigest(String name) {
    return name.contains("CloudTrail-Digest");
  }

  /** The files under the path, by name, without digests and hidden files. */
  public static List<Source> under(Path root, Sink sink) {
    List<Source> sources = new ArrayList<>();
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return isSkipped(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isOther()) {
              // A pipe is read only when it is named, as in <(kubectl logs …): else it could hang.
              if (file.equals(root)) {
                sources.add(
                    new Source(
                        file.toString(),
                        Source.UNKNOWN_SIZE,
                        () -> new FileInputStream(file.toFile())));
              }
            } else if (!isSkipped(file)) {
              sources.add(
                  new Source(file.toString(), attributes.size(), () -> Files.newInputStream(file)));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            if (!(e instanceof FileSystemLoopException) && !isSkipped(file)) {
              sink.unreadable(file + ": " + TextFiles.describe(e));
            }
            return FileVisitResult.CONTINUE;
          }

          private boolean isSkipped(Path path) {
            String name = String.valueOf(path.getFileName());
            return !path.equals(root) && (name.startsWith(".") || isDigest(name));
          }
        };
    try {
      Files.walkFileTree(
          root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException e) {
      sink.unreadable(root + ": " + TextFiles.describe(e));
    }
    sources.sort(Comparator.comparing(Source::name));
    return sources;
  }
}
