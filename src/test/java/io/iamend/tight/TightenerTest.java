package io.iamend.tight;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.BundledCatalog;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import io.iamend.policy.Coverage;
import io.iamend.policy.Glob;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.tight.AwsReference.Target;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class TightenerTest {
  private static final Catalog CATALOG = BundledCatalog.load();
  private static final Bindings VALUES =
      Bindings.NONE
          .with(Variable.PARTITION, "aws")
          .with(Variable.CLUSTER, "prod")
          .with(Variable.KMS_KEY, "arn:aws:kms:r:111122223333:key/1");

  private record Case(Profile profile, Permission loose, Permission tight) {
    Statement statement(Permission permission) {
      return permission.partlyBound(VALUES.orElse(profile.defaults()));
    }

    @Override
    public String toString() {
      return profile.name() + " " + statement(tight);
    }
  }

  @Test
  void neverWidensAndAlwaysGivesAValidStatement() {
    assertThat(cases())
        .hasSizeGreaterThan(1_000)
        .allSatisfy(
            one -> {
              Statement tight = one.statement(one.tight());
              assertThat(Coverage.covers(List.of(one.statement(one.loose())), tight)).isTrue();
              assertThat(new PolicyDocument(List.of(tight)).json()).contains(one.loose().action());
            });
  }

  @Test
  void addsOnlyKeysAndResourceTypesThatTheActionSupports() {
    AwsReference reference = new AwsReference();
    SoftAssertions each = new SoftAssertions();
    for (Case one : cases()) {
      List<Condition> added =
          one.tight().conditions().stream()
              .filter(test -> !one.loose().conditions().contains(test))
              .filter(test -> !test.key().equals("aws:SecureTransport"))
              .toList();
      for (String resource : one.statement(one.tight()).resources()) {
        if (added.isEmpty() && one.statement(one.loose()).resources().contains(resource)) {
          continue;
        }
        List<Target> targets = reference.targets(one.tight().action());
        List<Target> named =
            targets.stream()
                .filter(t -> t.type().equals("none") || Glob.overlaps(resource, shape(t)))
                .toList();
        each.assertThat(named)
            .as("%s", one)
            .anyMatch(target -> added.stream().allMatch(test -> target.supports(test.key())));
      }
    }
    each.assertAll();
  }

  @Test
  void returnsTheGrantItselfWhereNothingNarrowsIt() {
    Profile profile = CATALOG.profile("kops/control-plane");
    assertThat(profile.forms("s3:PutObject"))
        .isNotEmpty()
        .allSatisfy(one -> assertThat(Tightener.tighten(profile, one)).containsExactly(one));
  }

  private static String shape(Target target) {
    return target.arn().replaceAll("(?<=[:/])(x|prod)(?=[:/]|$)", "*");
  }

  private static List<Case> cases() {
    return CATALOG.profileNames().stream()
        .map(CATALOG::profile)
        .flatMap(profile -> profile.permissions().stream().flatMap(loose -> cases(profile, loose)))
        .toList();
  }

  private static Stream<Case> cases(Profile profile, Permission loose) {
    return Stream.of(Limits.NONE, new Limits(VALUES.orElse(profile.defaults()), null))
        .flatMap(limits -> Tightener.tighten(profile, loose, limits).stream())
        .map(tight -> new Case(profile, loose, tight));
  }
}
