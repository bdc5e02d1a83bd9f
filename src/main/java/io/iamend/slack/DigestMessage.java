package io.iamend.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The daily summary of denials by principals that belong to no known cluster. */
final class DigestMessage {
  private static final String TITLE = "Daily digest: denials by unknown principals";
  private static final int MOST_LINES = 25;

  private DigestMessage() {}

  static Message of(Digest digest) {
    List<ObjectNode> blocks = new ArrayList<>(List.of(Blocks.header(TITLE)));
    int shown = 0;
    for (Digest.Line line : digest.lines()) {
      if (shown == MOST_LINES || Blocks.size(blocks) > Blocks.MESSAGE_LIMIT - 2_000) {
        break;
      }
      blocks.add(
          Blocks.section(
              "%d × %s by %s · %s"
                  .formatted(
                      line.count(),
                      Blocks.code(Objects.toString(line.action(), "unknown"), 100),
                      Blocks.code(Objects.toString(line.principal(), "unknown"), 200),
                      Blocks.code(line.findingId(), 64))));
      shown++;
    }
    int more = digest.omitted() + digest.lines().size() - shown;
    blocks.add(
        Blocks.footer(
            (more > 0 ? more + " more in `iamend findings`. " : "")
                + "If one belongs to a cluster, list it under `principals` in the configuration."));
    return new Message(TITLE, blocks);
  }
}
