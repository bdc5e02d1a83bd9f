package io.iamend.doctor;

import io.iamend.text.Internal;
import java.nio.file.Path;

/**
 * Where the user's files are, so that a printed command works from the folder that doctor ran in.
 *
 * @param templates the folder of the spoke's and the trail's templates
 * @param configuration the user's configuration file, which need not exist
 */
@Internal
public record LocalFiles(Path templates, Path configuration) {
  static final LocalFiles USUAL = new LocalFiles(Path.of("config"), Path.of("iamend.yaml"));
}
