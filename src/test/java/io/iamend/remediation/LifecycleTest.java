package io.iamend.remediation;

import static io.iamend.remediation.World.ASKED;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.LEAD;
import static io.iamend.remediation.World.ON_CALL;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.TWICE;
import static io.iamend.remediation.World.UNSCOPED;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Coded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
  private final World world = new World();

  @Test
  void theDocsListEveryStateAndEveryCodeAndNoOther() throws IOException {
    String page = Files.readString(Path.of("docs/approvals.md"));
    List<String[]> rows =
        page.substring(page.indexOf("| State | Codes |"))
            .lines()
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> line.split("\\|", -1))
            .toList();

    assertThat(codesIn(rows, 1)).isEqualTo(codesOf(State.values()));
    assertThat(codesIn(rows, 2)).isEqualTo(codesOf(StatusCode.values()));
  }

  @Test
  void aHeldFindingCannotBeWrittenWithoutAnApproval() {
    String id = world.deny(ASKED, READ);
    world.command(LEAD, Command.reject(id));
    Case rejected = new Ledger(world.ports()).find(id).orElseThrow();

    assertThatThrownBy(() -> rejected.beginGrant(Grant.automatic("asked"), world.now))
        .hasMessageContaining("cannot go from rejected");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "waiting",
        "applied",
        "rejected",
        "reverted",
        "retired",
        "suggestion",
        "unexpected"
      })
  void everyButtonThatIsShownIsAcceptedAndSomeOtherIsNot(String situation) {
    List<Boolean> accepted = new ArrayList<>();
    for (Command.Operation operation :
        List.of(Command.Operation.APPROVE, Command.Operation.REJECT, Command.Operation.REVERT)) {
      var each = new LifecycleTest();
      TrackedFinding finding = each.world.get(each.reach(situation));
      var command =
          new Command(operation, finding.id(), finding.patchHash(), finding.round(), null);
      boolean shown =
          switch (operation) {
            case APPROVE -> finding.canApprove();
            case REJECT -> finding.canReject();
            default -> finding.canRevert();
          };
      accepted.add(each.world.ask(LEAD, command).accepted());
      // A closed finding can still be rejected by command, which places a hold, and has no button.
      if (operation != Command.Operation.REJECT || !CaseIndex.isClosed(finding.state())) {
        assertThat(accepted).last().as(operation.code()).isEqualTo(shown);
      }
    }
    assertThat(accepted).contains(false);
  }

  @Test
  void aStoredApprovalByAnUnknownKindOfIdentityDoesNotCount() {
    String id = world.deny(TWICE, READ);
    world.command(LEAD, world.approval(id));
    var stored =
        (ObjectNode) world.store.items.get(StoredItems.caseOf(id)).body().at("/approvals/0");
    stored.set("teams", stored.remove("iam"));

    assertThat(world.command(ON_CALL, world.approval(id))).isEqualTo("partly-approved");
    assertThat(world.iam.grantsOf(TWICE)).isEmpty();
  }

  private String reach(String situation) {
    String id =
        switch (situation) {
          case "applied", "reverted" -> world.deny(AUTO, READ);
          case "suggestion" -> world.deny(UNSCOPED, READ);
          case "unexpected" -> world.deny(ASKED, "iam:CreateUser");
          default -> world.deny(ASKED, READ);
        };
    switch (situation) {
      case "rejected" -> world.command(LEAD, Command.reject(id));
      case "reverted" -> world.command(LEAD, Command.revert(id));
      case "retired" -> world.iam.set(ASKED, "kops", allow(READ));
      default -> {}
    }
    world.sweepAfter(Duration.ofMinutes(10));
    return id;
  }

  private static Set<String> codesIn(List<String[]> rows, int column) {
    return rows.stream()
        .flatMap(row -> Pattern.compile("[a-z-]+").matcher(row[column]).results())
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  private static Set<String> codesOf(Coded[] constants) {
    return Stream.of(constants).map(Coded::code).collect(Collectors.toSet());
  }
}
