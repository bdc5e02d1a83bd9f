package io.iamend.remediation;

import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.TWICE;
import static io.iamend.remediation.World.allow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Items that a release has stored must keep opening. Never regenerate a released fixture. */
class StoredFormatTest {
  private final World world = new World();

  @BeforeEach
  void load() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("format-1.jsonl")) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        JsonNode item = Json.parse(line);
        var key =
            new Store.Key(
                Store.Table.valueOf(item.path("table").asText()),
                item.path("pk").asText(),
                item.path("sk").asText());
        world.store.items.put(
            key, new Store.Item(key, item.path("rev").asLong(), item.path("body"), null));
      }
    }
    world.iam.set(AUTO, "iamend-" + idOf(AUTO), allow(READ));
  }

  @Test
  void findingsAndHistoryOpen() {
    var strict = new Findings(world.store);

    assertThat(strict.all())
        .extracting(finding -> world.status(finding.id()))
        .containsExactlyInAnyOrder(
            "applied/automatic",
            "awaiting-approval/partly-approved",
            "rejected/rejected",
            "open/no-patch");
    assertThat(strict.history()).hasSize(7);
    assertThat(strict.paused()).isTrue();
  }

  @Test
  void theirApprovalsHoldsGrantsAndNoticesStillWork() {
    world.command(LEAD, Command.resume());
    world.command(ON_CALL, world.approval(idOf(TWICE)));
    world.command(LEAD, Command.revert(idOf(AUTO)));
    world.sweepAfter(Duration.ofMinutes(10));
    world.changeCatalog();

    assertThat(world.iam.grantsOf(TWICE)).hasSize(1);
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
    assertThat(world.status(world.deny(ASKED, READ))).isEqualTo("awaiting-approval/held");
    assertThat(world.mail.kinds()).contains(Transition.Kind.REJECTED);
    assertThat(world.chat.kinds()).doesNotContain(Transition.Kind.REJECTED);
  }

  @Test
  void aWaitingApprovalCarriesOnWhereANewCatalogWidensThePatch() {
    String id = idOf(TWICE);
    world.changeCatalog();
    world.command(LEAD, Command.resume());
    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.command(ON_CALL, world.approval(id))).isEqualTo("approved");
    assertThat(world.iam.grantsOf(TWICE))
        .singleElement()
        .matches(p -> p.document().equals(allow(READ)));
    world.sweepAfter(Duration.ofHours(1));
    assertThat(world.status(id)).isEqualTo("verified/verified");
    assertThat(world.status(idOf(AUTO))).isEqualTo("verified/verified");
  }

  @Test
  void theirFindingsJoinIncidentsAtTheFirstSweeps() {
    world.sweepAfter(Duration.ofMinutes(10));
    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.incidents.open())
        .extracting(incident -> incident.state().code())
        .containsExactlyInAnyOrder("applied", "awaiting-approval");
  }

  @Test
  void theirGrantsNameTheirApprovers() {
    var stored =
        Json.object()
            .put("automatic", false)
            .put(
                "authority",
                "approved by Lead (EU) (slack:U0LEAD000), on-call (" + ON_CALL.label() + ")");

    assertThat(Grant.read(stored).approvedBy()).containsExactly("Lead (EU)", "on-call");
  }

  @Test
  void theirEventsAreNotCountedAgain() {
    world.triage(AUTO, READ);

    assertThat(world.get(idOf(AUTO)).finding().count()).isEqualTo(1);
  }

  @Test
  void anItemFromANewerReleaseIsNamedAndNotMisread() {
    Store.Key key = StoredItems.caseOf(idOf(AUTO));
    ((ObjectNode) world.store.items.get(key).body()).put("format", StoredItems.FORMAT + 1);

    assertThatThrownBy(() -> new Findings(world.store).all())
        .hasMessageContaining("case/" + idOf(AUTO))
        .hasMessageContaining("newer iamend");
  }

  private static String idOf(PrincipalArn principal) {
    return new World().triage(principal, READ);
  }
}
