package io.iamend.catalog.importer;

import io.iamend.catalog.Permission;
import io.iamend.policy.Condition;
import java.util.Comparator;
import java.util.List;

/** What a grant allows, in a canonical order so that equal grants are equal across releases. */
record Form(String action, List<String> resources, List<Condition> conditions, boolean gap) {
  static final Comparator<Form> ORDER =
      Comparator.comparing(Form::action)
          .thenComparing(form -> form.resources().toString())
          .thenComparing(form -> form.conditions().toString())
          .thenComparing(Form::gap);

  Form {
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
