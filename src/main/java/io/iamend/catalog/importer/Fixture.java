package io.iamend.catalog.importer;

import io.iamend.policy.PolicyDocument;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One policy that an upstream test expects for one role, with the test's own values taken out.
 *
 * @param source its path in upstream's repository
 * @param feature the one for which the whole policy exists, if any
 */
record Fixture(
    String profile, String scenario, String source, List<Form> forms, @Nullable String feature) {
  /** The prefix of the scenarios from kops's unit tests, whose cluster is only a sketch. */
  static final String BUILDER = "builder-";

  static Fixture of(
      String profile,
      String scenario,
      String source,
      PolicyDocument policy,
      @Nullable String feature) {
    List<Form> forms = Form.allOf(policy, Placeholders.OF_FIXTURES);
    return new Fixture(profile, scenario, source, forms, feature);
  }

  /** kops's legacy IAM mode granted whole services, which no patch should bring back. */
  boolean grantsWholeService() {
    return forms.stream().anyMatch(form -> form.action().endsWith(":*"));
  }
}
