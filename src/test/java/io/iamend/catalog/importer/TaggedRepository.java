package io.iamend.catalog.importer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A small git repository that stands in for an upstream project. */
record TaggedRepository(Path folder) {
  static TaggedRepository create(Path clones, String name) throws IOException {
    var repository = new TaggedRepository(Files.createDirectories(clones.resolve(name)));
    repository.git("init", "--quiet");
    return repository;
  }

  /** Commits one file, and tags the commit. */
  void release(String tag, String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", tag);
    git("tag", tag);
  }

  private void git(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of("git", "-c", "user.name=test", "-c", "user.email=test@example.org"));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    // The developer's own settings, such as signing, must not apply, nor a hook's GIT_DIR.
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    assertThat(builder.start().onExit().join().exitValue()).as("%s", command).isZero();
  }
}
