package io.iamend.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.iamend.fix.SpecEditor;
import io.iamend.fix.SpecFile;
import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** A local file that {@code fix} changes, or shows a change to. */
record EditedFile(Path path, SpecFile original) {
  private static final int LARGEST_MIB = 3;
  private static final int CONTEXT_LINES = 3;

  static EditedFile read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(LARGEST_MIB << 20);
      if (in.read() >= 0) {
        throw new InputException(
            "larger than " + LARGEST_MIB + " MiB; the spec comes first, then the denials");
      }
      SpecFile file = SpecFile.decode(bytes);
      SpecEditor.check(file.text());
      return new EditedFile(path, file);
    } catch (IOException e) {
      throw new InputException(path + ": " + TextFiles.describe(e), e);
    } catch (InputException e) {
      throw e.in(path.toString());
    }
  }

  /** A unified diff that {@code patch} takes: lines keep their own endings. */
  String diff(String edited) {
    List<String> before = lines(original.text());
    String name = path.toString();
    List<String> lines =
        UnifiedDiffUtils.generateUnifiedDiff(
            name, name, before, DiffUtils.diff(before, lines(edited)), CONTEXT_LINES);
    var diff = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      diff.append(line);
      if (i < 2 || line.startsWith("@@")) {
        diff.append('\n');
      } else if (!line.endsWith("\n")) {
        diff.append("\n\\ No newline at end of file\n");
      }
    }
    return diff.toString();
  }

  /** Replaces the file in one step, through any link and with its permissions. */
  void write(String edited) {
    try {
      Path real = path.toRealPath();
      if (!Files.isWritable(real)) {
        throw new AccessDeniedException(real.toString());
      }
      Path draft = real.resolveSibling(".iamend-" + UUID.randomUUID());
      try {
        Files.copy(real, draft, COPY_ATTRIBUTES);
        if (!Arrays.equals(Files.readAllBytes(draft), original.encode(original.text()))) {
          throw new InputException(path + ": changed while the denials were being read; run again");
        }
        Files.write(draft, original.encode(edited), TRUNCATE_EXISTING, SYNC);
        Files.move(draft, real, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new InputException(path + ": not written: " + TextFiles.describe(e), e);
    }
  }

  private List<String> lines(String text) {
    return List.of(((original.byteOrderMark() ? "\uFEFF" : "") + text).split("(?<=\n)"));
  }
}
