package io.iamend.catalog.importer;

import io.iamend.policy.Condition;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import java.util.ArrayList;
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
    List<Form> forms = new ArrayList<>();
    for (Statement statement : policy.statements()) {
      if (statement.effect() != Statement.Effect.ALLOW
          || statement.notAction()
          || statement.notResource()) {
        throw new InputException(source + ": the catalog holds only plain Allow statements");
      }
      List<String> resources = statement.resources().stream().map(Placeholders::resource).toList();
      List<Condition> conditions =
          statement.conditions().stream().map(Placeholders::condition).toList();
      forms.addAll(Form.each(statement.actions(), resources, conditions, false));
    }
    return new Fixture(profile, scenario, source, forms, feature);
  }

  /** kops's legacy IAM mode granted whole services, which no patch should bring back. */
  boolean grantsWholeService() {
    return forms.stream().anyMatch(form -> form.action().endsWith(":*"));
  }
}
