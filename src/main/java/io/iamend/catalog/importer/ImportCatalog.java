package io.iamend.catalog.importer;

import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The program behind scripts/import-catalog. */
public final class ImportCatalog {
  private static final String USAGE =
      "usage: scripts/import-catalog"
          + " [--checkout DIR RELEASE]... [--collection DIR] [--iam-reference FILE]";

  private ImportCatalog() {}

  /** The first argument is the project's folder. */
  public static void main(String[] args) throws IOException {
    try {
      Path project = Path.of(args[0]);
      var importer =
          new Importer(
              project.resolve("src/main/catalog"),
              project.resolve("src/main/resources/io/iamend/catalog"));
      List<String> rest = List.of(args).subList(1, args.length);
      while (!rest.isEmpty()) {
        rest = rest.subList(apply(importer, rest), rest.size());
      }
      List<String> changed = importer.write();
      System.out.println(changed.isEmpty() ? "Nothing changed." : String.join("\n", changed));
    } catch (InputException e) {
      System.err.println("import-catalog: " + e.getMessage());
      System.exit(2);
    }
  }

  /** Applies the first option, and returns how many words it took. */
  private static int apply(Importer importer, List<String> words) {
    int taken = words.get(0).equals("--checkout") ? 3 : 2;
    if (words.size() < taken) {
      throw new InputException(USAGE);
    }
    Path path = Path.of(words.get(1));
    switch (words.get(0)) {
      case "--checkout" -> importer.addCheckout(path, Release.of(words.get(2)));
      case "--collection" -> importer.addCollection(path);
      case "--iam-reference" -> importer.useIamReference(path);
      default -> throw new InputException(USAGE);
    }
    return taken;
  }
}
