package io.iamend.catalog.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.catalog.Release;
import io.iamend.text.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A clone of an upstream project, bare or not, read through the git program. */
final class GitRepository {
  private final Path folder;

  // Most files are the same from tag to tag, so each version is asked of git only once.
  private final Map<String, String> textByObjectId = new HashMap<>();

  GitRepository(Path folder) {
    this.folder = folder;
  }

  /** The tags that are the prefix and a version. Alphas, betas and candidates are left out. */
  NavigableMap<Release, SourceTree> finalTags(String prefix) {
    NavigableMap<Release, SourceTree> tags = new TreeMap<>();
    for (String tag : git("tag", "--list", prefix + "*").lines().toList()) {
      Release.parse(tag.substring(prefix.length()))
          .filter(release -> tag.equals(prefix + release) && release.stage().isEmpty())
          .ifPresent(release -> tags.put(release, at("refs/tags/" + tag)));
    }
    return tags;
  }

  SourceTree at(String ref) {
    Map<String, String> objectIds = new HashMap<>();
    return new SourceTree() {
      @Override
      public List<String> files(String path) {
        List<String> files = new ArrayList<>();
        for (String line : git("ls-tree", "-r", "--full-tree", ref, "--", path).lines().toList()) {
          String[] fields = line.split("[ \t]", 4);
          objectIds.put(fields[3], fields[2]);
          files.add(fields[3]);
        }
        return files;
      }

      @Override
      public String read(String file) {
        return textByObjectId.computeIfAbsent(
            objectIds.getOrDefault(file, ref + ":" + file), id -> git("cat-file", "blob", id));
      }
    };
  }

  private String git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "-C", folder.toString()));
    command.addAll(List.of(arguments));
    try {
      Process git = new ProcessBuilder(command).start();
      String output = new String(git.getInputStream().readAllBytes(), UTF_8);
      String problem = new String(git.getErrorStream().readAllBytes(), UTF_8).strip();
      if (git.onExit().join().exitValue() != 0) {
        throw new InputException(String.join(" ", command) + " failed: " + problem);
      }
      return output;
    } catch (IOException e) {
      throw new InputException("cannot run git: " + e.getMessage(), e);
    }
  }
}
