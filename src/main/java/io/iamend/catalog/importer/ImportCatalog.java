package io.iamend.catalog.importer;

import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The program behind scripts/import-catalog. */
public final class ImportCatalog {
  private static final String USAGE =
      "usage: scripts/import-catalog [--update] [--new-tags DIR] [--all-tags DIR]"
          + " [--checkout DIR RELEASE]... [--managed-policy ARN FILE]... [--collection DIR]"
          + " [--iam-reference FILE], or --repositories alone";

  private ImportCatalog() {}

  /** The first argument is the project's folder. */
  public static void main(String[] args) throws IOException {
    try {
      Path project = Path.of(args[0]);
      var importer =
          new Importer(
              project.resolve("src/main/catalog"),
              project.resolve("src/main/resources/io/iamend/catalog"));
      List<String> options = List.of(args).subList(1, args.length);
      if (options.equals(List.of("--repositories"))) {
        importer.repositories().forEach(System.out::println);
        return;
      }
      Deque<String> words = new ArrayDeque<>(options);
      while (!words.isEmpty()) {
        applyNext(importer, words);
      }
      List<String> changed = importer.write();
      System.out.println(changed.isEmpty() ? "Nothing changed." : String.join("\n", changed));
    } catch (InputException e) {
      System.err.println("import-catalog: " + e.getMessage());
      System.exit(2);
    }
  }

  private static void applyNext(Importer importer, Deque<String> words) {
    String option = next(words);
    switch (option) {
      case "--new-tags", "--all-tags" ->
          importer
              .addTags(Path.of(next(words)), option.equals("--all-tags"))
              .forEach(release -> System.out.println("Read " + release));
      case "--checkout" -> importer.addCheckout(Path.of(next(words)), Release.of(next(words)));
      case "--managed-policy" -> importer.addManagedPolicy(next(words), Path.of(next(words)));
      case "--collection" -> importer.addCollection(Path.of(next(words)));
      case "--iam-reference" -> importer.useIamReference(Path.of(next(words)));
      default -> throw new InputException(USAGE);
    }
  }

  private static String next(Deque<String> words) {
    if (words.isEmpty()) {
      throw new InputException(USAGE);
    }
    return words.remove();
  }
}
