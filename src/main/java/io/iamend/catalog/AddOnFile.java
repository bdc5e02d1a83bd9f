package io.iamend.catalog;

import io.iamend.text.Coded;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of addons.txt, which has one block for each {@link AddOn}. */
final class AddOnFile {
  private AddOnFile() {}

  static List<AddOn> read(String text) {
    List<AddOn> addOns = new ArrayList<>();
    for (Block block : Block.parse(text)) {
      addOns.add(
          new AddOn(
              block.heading(),
              block.text("title"),
              block.text("repository"),
              block.text("ref"),
              block.has("by-minor"),
              optional(block, "kops-profile"),
              new AddOn.Signs(
                  block.words("service-accounts"),
                  block.words("services"),
                  block.words("policy-names"),
                  block.words("role-names"),
                  optional(block, "user-agent")),
              policies(block)));
    }
    return List.copyOf(addOns);
  }

  static Block write(AddOn addOn) {
    var block = new Block(addOn.profile());
    block.put("title", addOn.title());
    block.put("repository", addOn.repository());
    block.put("ref", addOn.ref());
    block.flag("by-minor", addOn.byMinor());
    block.put("kops-profile", Objects.toString(addOn.kopsProfile(), ""));
    block.put("service-accounts", addOn.signs().serviceAccounts());
    block.put("services", addOn.signs().services());
    block.put("policy-names", addOn.signs().policyNames());
    block.put("role-names", addOn.signs().roleNames());
    block.put("user-agent", Objects.toString(addOn.signs().userAgent(), ""));
    for (AddOn.Policy policy : addOn.policies()) {
      Stream<String> head = Stream.of(policy.name(), policy.use().code());
      block.put("policy", Stream.concat(head, policy.managedPolicies().stream()).toList());
      for (AddOn.File file : policy.files()) {
        block.put("file", List.of(policy.name(), file.since().toString(), file.path()));
      }
    }
    return block;
  }

  private static List<AddOn.Policy> policies(Block block) {
    List<AddOn.Policy> policies = new ArrayList<>();
    for (String line : block.all("policy")) {
      List<String> words = Block.split(line);
      List<AddOn.File> files = new ArrayList<>();
      for (String entry : block.all("file")) {
        List<String> file = Block.split(entry);
        if (file.get(0).equals(words.get(0))) {
          files.add(new AddOn.File(Release.of(file.get(1)), file.get(2)));
        }
      }
      AddOn.Use use = Coded.parse(AddOn.Use.class, "use", words.get(1));
      policies.add(new AddOn.Policy(words.get(0), use, words.subList(2, words.size()), files));
    }
    return policies;
  }

  private static @Nullable String optional(Block block, String key) {
    return block.has(key) ? block.text(key) : null;
  }
}
