package io.iamend.catalog.importer;

import io.iamend.catalog.Permission;
import io.iamend.policy.Condition;
import io.iamend.policy.PolicyDocument;
import io.iamend.policy.Statement;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What a grant allows, in a canonical order so that equal grants are equal across releases. */
record Form(String action, List<String> resources, List<Condition> conditions, boolean gap) {
  static final Comparator<Form> ORDER =
      Comparator.comparing(Form::action)
          .thenComparing(form -> form.resources().toString())
          .thenComparing(form -> form.conditions().toString())
          .thenComparing(Form::gap);

  Form {
    // IAM ignores case, and some pages write a service's prefix as DynamoDB.
    int colon = action.indexOf(':') + 1;
    action = action.substring(0, colon).toLowerCase(Locale.ROOT) + action.substring(colon);
    resources = resources.stream().distinct().sorted().toList();
    conditions =
        conditions.stream()
            .map(t -> new Condition(t.operator(), t.key(), t.values().stream().sorted().toList()))
            .sorted(Comparator.comparing(Condition::toString))
            .toList();
  }

  static Form of(Permission permission) {
    return new Form(
        permission.action(),
        permission.resources(),
        permission.conditions(),
        permission.provenance().gap());
  }

  /** Every form in a policy, with the catalog's variables in place of upstream's values. */
  static List<Form> allOf(PolicyDocument policy, Placeholders placeholders) {
    List<Form> forms = new ArrayList<>();
    for (Statement statement : policy.statements()) {
      if (statement.effect() != Statement.Effect.ALLOW
          || statement.notAction()
          || statement.notResource()) {
        throw new InputException("the catalog holds only plain Allow statements");
      }
      forms.addAll(
          each(
              statement.actions(),
              statement.resources().stream().map(placeholders::text).toList(),
              statement.conditions().stream().map(placeholders::condition).toList(),
              false));
    }
    return forms;
  }

  /** State-store paths come and go one by one, and a patch should open only one. */
  static List<Form> each(
      List<String> actions, List<String> resources, List<Condition> conditions, boolean gap) {
    return actions.stream()
        .flatMap(
            action ->
                (action.startsWith("s3:")
                        ? resources.stream().map(List::of).toList()
                        : List.of(resources))
                    .stream().map(group -> new Form(action, group, conditions, gap)))
        .toList();
  }

  @Override
  public String toString() {
    return action + " on " + resources + (conditions.isEmpty() ? "" : " when " + conditions);
  }
}
