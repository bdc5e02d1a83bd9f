package io.iamend.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.sandbox.Processes;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The release archive, unpacked for a user who has no Maven, and a stand-in for the SAM CLI. */
final class UnpackedArchive {
  /** Keeps its arguments and the folder of its template, which deploy deletes afterwards. */
  private static final String SAM =
      """
      #!/bin/sh
      printf '%s\\n' "$@" >sam-arguments
      rm -rf sam-project && cp -R "$(dirname "$3")" sam-project
      """;

  private final Path folder;
  private final Map<String, String> environment;

  UnpackedArchive(Path folder, Map<String, String> aws) throws IOException {
    this.folder = folder;
    String version = Processes.iamend(Map.of(), "", "--version").out().strip().replace(' ', '-');
    Path home = Files.createDirectory(folder.resolve("a home"));
    List<String> tar =
        List.of("tar", "-xzf", "target/" + version + ".tar.gz", "-C", home.toString());
    assertThat(Processes.run(tar, Map.of(), "").err()).isEmpty();
    assertThat(home.toFile().list()).containsExactly(version);

    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("iamend"), home.resolve(version + "/bin/iamend"));
    assertThat(Files.writeString(bin.resolve("sam"), SAM).toFile().setExecutable(true)).isTrue();
    assertThat(
            Files.writeString(bin.resolve("mvn"), "#!/bin/sh\nexit 1").toFile().setExecutable(true))
        .isTrue();
    environment = new HashMap<>(aws);
    environment.put("PATH", bin + ":" + System.getenv("PATH"));
    environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
  }

  /** Runs a shell command in the user's folder. */
  Cli run(String command) {
    return Processes.run(
        List.of("sh", "-c", "cd \"$0\" && " + command, folder.toString()), environment, "");
  }

  /** Runs a command that must succeed, and gives the arguments that it passed to sam. */
  List<String> samArgumentsOf(String command) throws IOException {
    Files.deleteIfExists(folder.resolve("sam-arguments"));
    Cli result = run(command);
    assertThat(result.status()).as(result.err()).isZero();
    return Files.readAllLines(folder.resolve("sam-arguments"));
  }
}
