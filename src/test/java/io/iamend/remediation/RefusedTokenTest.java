package io.iamend.remediation;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.PrincipalPolicies;
import io.iamend.policy.TrustPolicy;
import io.iamend.testing.TrailRecords;
import io.iamend.triage.Decision;
import io.iamend.triage.DiagnosisCode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A refused IRSA call, from the record to the people who must mend the trust policy. */
class RefusedTokenTest {
  private static final PrincipalArn ROLE = World.role("any-name");

  private final World world = new World();

  @Test
  void aKnownRolesMismatchReachesPeopleAndIsNeverPatched() {
    var trust = TrustPolicy.parse(TrailRecords.trustOf("kube-system:karpenter"));
    var none = new PrincipalPolicies(List.of(), null);
    world.iam.principals.put(
        ROLE, new IamRecord(ROLE, "AROA1", Map.of(), none, trust, List.of(), List.of()));

    String id = refuse(ROLE);
    Decision decision = world.get(id).decision();

    assertThat(decision.principal()).isEqualTo(ROLE.toString());
    assertThat(decision.profile()).isEqualTo("addon/karpenter");
    assertThat(decision.diagnoses()).containsExactly(DiagnosisCode.IDENTITY_SETUP);
    assertThat(decision.advice().why()).contains("namespace is apps");
    assertThat(world.get(id).state()).isEqualTo(State.OPEN);
    assertThat(world.mail.changes).hasSize(1);
    assertThat(world.iam.grantsOf(ROLE)).isEmpty();
  }

  @Test
  void aRoleThatOnlySoundsKnownAlertsNobody() {
    world.triage(hearing(World.role("masters.invented.example.com")));

    assertThat(world.writerQueue).isEmpty();
  }

  private String refuse(PrincipalArn role) {
    String id = world.triage(hearing(role));
    assertThat(world.writerQueue).containsExactly(id);
    world.drain();
    return id;
  }

  private static Hearing hearing(PrincipalArn role) {
    return Hearing.read("message", TrailRecords.refusedToken(role.toString())).orElseThrow();
  }
}
