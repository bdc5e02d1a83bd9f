package io.iamend.denial.export;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Walks the files of a tar or zip archive as they stream past. Nothing is written to disk. */
final class Archives {
  private Archives() {}

  /** Passes on each file but digests and hidden ones, as a source that must be read at once. */
  static void forEachFile(InputFormat format, InputStream in, String name, Consumer<Source> reader)
      throws IOException {
    ArchiveInputStream<?> archive =
        format == InputFormat.TAR
            ? new TarArchiveInputStream(in)
            : new ZipArchiveInputStream(in, "UTF-8", true, true);
    ArchiveEntry entry = archive.getNextEntry();
    if (entry == null) {
      throw new IOException("the archive is cut short, and holds no file");
    }
    for (; entry != null; entry = archive.getNextEntry()) {
      String path = entry.getName();
      if (isOfAWorkbook(path)) {
        throw new IOException("a spreadsheet or an office document; save it as CSV");
      }
      if (!archive.canReadEntryData(entry)) {
        throw new IOException(path + " is encrypted or packed in an unusual way; unpack it first");
      }
      if (!entry.isDirectory() && !isSkipped(path)) {
        // The size keeps it on this thread: one that read ahead would run into the next file.
        reader.accept(new Source(name + "/" + path, 0, () -> CloseShieldInputStream.wrap(archive)));
      }
    }
  }

  private static boolean isOfAWorkbook(String path) {
    return path.equals("[Content_Types].xml")
        || path.equals("mimetype")
        || path.startsWith("xl/")
        || path.startsWith("docProps/");
  }

  private static boolean isSkipped(String path) {
    return LocalSources.isDigest(path)
        || Arrays.stream(path.split("/", -1)).anyMatch(part -> part.matches("\\.[^.].*|__MACOSX"));
  }
}
