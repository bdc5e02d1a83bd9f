package io.iamend.remediation;

import static io.iamend.remediation.World.ACCOUNT;
import static io.iamend.remediation.World.AUTO;
import static io.iamend.remediation.World.READ;
import static io.iamend.remediation.World.UNSCOPED;
import static io.iamend.remediation.World.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.testing.Cli;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The recommended mode, with the boundary that {@code iamend policy --boundary} prints. */
class UnderABoundaryTest {
  private static final String BOUNDARY = "arn:aws:iam::" + ACCOUNT + ":policy/ceiling";

  private final World world = new World();

  @BeforeEach
  void requireIt() {
    world.fence = new Fence(ACCOUNT, Set.of(), false, List.of("*"), BOUNDARY);
    bound(AUTO);
  }

  @ParameterizedTest
  @EnumSource(names = {"MISSING_ALLOW", "UNSTATED"})
  void aReadIsGrantedAndRetiresWhenTheLastingFixArrives(Cause cause) {
    String id = deny(AUTO, cause);
    assertThat(world.status(id)).isEqualTo("applied/automatic");

    world.iam.set(AUTO, "kops", allow(READ));
    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.status(id)).isEqualTo("retired/covered");
    assertThat(world.iam.grantsOf(AUTO)).isEmpty();
  }

  @Test
  void aSuggestionRetiresToo() {
    bound(UNSCOPED);
    String id = deny(UNSCOPED, Cause.MISSING_ALLOW);
    world.iam.set(UNSCOPED, "kops", allow(READ));

    world.sweepAfter(Duration.ofMinutes(10));

    assertThat(world.status(id)).isEqualTo("retired/covered");
  }

  @Test
  void aRoleThatTheBoundaryDoesNotNameIsBlocked() {
    PrincipalArn stranger = World.role("workers");
    world.iam.create(stranger);
    world.iam.replace(stranger, world.iam.principals.get(AUTO).policies());
    world.configure(World.YAML.replace("nodes.*", "*").replace("nodes.auto.*", "*"));

    String id = deny(stranger, Cause.UNSTATED);

    assertThat(world.get(id).decision().reason()).isEqualTo("denied-by-boundary");
  }

  private void bound(PrincipalArn role) {
    String flags =
        " --cluster " + role.name().substring("nodes.".length()) + " --account " + ACCOUNT;
    Cli printed =
        Cli.run(
            ("policy kops/node --boundary --release 1.34.3 --region us-east-1 --state-store s3://state --dns-zone Z0123456789ABCDEF"
                    + flags)
                .split(" "));
    assertThat(printed.status()).as(printed.err()).isZero();
    var boundary =
        new PrincipalPolicies.Boundary(BOUNDARY, PolicyJson.read(printed.json().at("/policies/0")));
    world.iam.replace(role, new PrincipalPolicies(List.of(), boundary));
  }

  private String deny(PrincipalArn role, Cause cause) {
    Denial denial = Denial.of(world.denial(role, READ).denial().caller(), READ, "*", cause);
    String id = world.triage(new Hearing("1", ACCOUNT, denial));
    world.drain();
    return id;
  }
}
