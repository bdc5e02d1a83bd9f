package io.iamend.deployed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PolicyJson;
import io.iamend.sandbox.Denials;
import io.iamend.sandbox.InProcessCli;
import io.iamend.sandbox.Principals;
import io.iamend.sandbox.Principals.Principal;
import io.iamend.sandbox.Sandbox;
import io.iamend.sandbox.SharedSandbox;
import io.iamend.testing.Cli;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The commands with incidents' ids, against the deployed stack. */
@ExtendWith(SharedSandbox.class)
class IncidentCommandsIT {
  private final Sandbox sandbox;
  private final Principals principals;

  IncidentCommandsIT(Sandbox sandbox) {
    this.sandbox = sandbox;
    principals = Principals.in(sandbox);
  }

  @Test
  void severalIncidentsAreApprovedShownAndRevertedAtOnce() {
    Principal first = deniedTwice("ask-capa-incident-1");
    Principal second = deniedTwice("ask-capa-incident-2");
    JsonNode incident = incidentOf(first);
    String id = incident.path("id").asText();
    String other = incidentOf(second).path("id").asText();
    assertThat(incident.path("findings")).hasSize(2);
    assertThat(done("incidents").out()).contains("iamend approve " + id);
    assertThat(cli("approve", id, "inc-000000000000", "--yes").status()).isEqualTo(2);
    assertThat(principals.grantsOf(first)).isEmpty();

    assertThat(done("approve", id, other, "--yes").out())
        .contains(id + " is applied", other + " is applied");

    assertThat(principals.grantsOf(first))
        .extracting(NamedPolicy::document)
        .containsExactly(PolicyJson.read(incident.path("patch")));
    assertThat(principals.grantsOf(second)).hasSize(1);
    JsonNode member = done("show", incident.at("/findings/0").asText(), "--format", "json").json();
    assertThat(member.path("state").asText()).isEqualTo("applied");
    assertThat(done("show", principals.grantsOf(first).get(0).name()).out())
        .contains(id, "Granted      ec2:Describe", "Approved by  sandbox");
    assertThat(done("show", id, other, "--format", "json").json().path("incidents")).hasSize(2);
    assertThat(cli("approve", id, "--yes").status()).isEqualTo(1);

    done("revert", id, other, "--yes");

    assertThat(List.of(first, second)).flatMap(principals::grantsOf).isEmpty();
    done("approve", id, "--denied-only", "--yes");
    assertThat(principals.grantsOf(first)).hasSize(1);
  }

  @Test
  void anIncidentIsMutedAndRejectedWithItsFindings() {
    JsonNode incident = incidentOf(deniedTwice("ask-capa-incident-3"));
    String id = incident.path("id").asText();

    done("mute", id, "--for", "2w");
    done("reject", id);

    assertThat(done("incidents").out()).doesNotContain(id);
    for (JsonNode finding : incident.path("findings")) {
      JsonNode shown = done("show", finding.asText(), "--format", "json").json();
      assertThat(shown.path("state").asText()).isEqualTo("rejected");
      assertThat(shown.hasNonNull("mutedUntil")).isTrue();
    }
  }

  private Principal deniedTwice(String name) {
    Principal role = principals.role(name);
    sandbox.deliver(
        Denials.of(role, "ec2:DescribeVpcs", "*"), Denials.of(role, "ec2:DescribeSubnets", "*"));
    return role;
  }

  private JsonNode incidentOf(Principal role) {
    List<JsonNode> found =
        done("incidents", "--format", "json")
            .json()
            .path("incidents")
            .valueStream()
            .filter(incident -> incident.path("principal").asText().equals(role.arn().toString()))
            .toList();
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  private Cli cli(String... args) {
    return InProcessCli.run(sandbox, args);
  }

  private Cli done(String... args) {
    Cli result = cli(args);
    assertThat(result.status()).as(result.err()).isZero();
    return result;
  }
}
