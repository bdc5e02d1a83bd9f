package io.iamend.audit;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.check.SavedAccount;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import io.iamend.text.TextFiles;
import io.iamend.text.YamlDocuments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The files of {@code audit --from}. Whatever it cannot audit is refused, and never passed over.
 */
@Internal
public record SavedFiles(List<SavedAccount> accounts) {
  public SavedFiles {
    accounts = List.copyOf(accounts);
  }

  /** A file holds one account's details, or several as a list or as YAML documents. */
  public static SavedFiles read(List<Path> files) {
    List<SavedAccount> accounts = new ArrayList<>();
    Map<String, Path> sources = new HashMap<>();
    for (Path file : files.stream().distinct().toList()) {
      for (SavedAccount account : accountsIn(file)) {
        for (PrincipalArn arn : account.principals()) {
          Path earlier = sources.put(arn.uniqueName(), file);
          if (earlier != null) {
            throw new InputException(
                "%s: %s is also in %s; give each account once".formatted(file, arn, earlier));
          }
        }
        accounts.add(account);
      }
    }
    return new SavedFiles(accounts);
  }

  public boolean holdsAccount(String id) {
    return accounts.stream()
        .flatMap(account -> account.principals().stream())
        .anyMatch(arn -> arn.account().equals(id));
  }

  private static List<SavedAccount> accountsIn(Path file) {
    String text = TextFiles.read(file);
    try {
      boolean isJson = text.strip().startsWith("{") || text.strip().startsWith("[");
      List<JsonNode> roots =
          (isJson ? List.of(Json.parse(text)) : YamlDocuments.trees(text))
              .stream()
                  .flatMap(root -> root.isArray() ? root.valueStream() : Stream.of(root))
                  .filter(root -> !root.isNull())
                  .toList();
      if (roots.isEmpty() || !roots.stream().allMatch(SavedAccount::describes)) {
        throw new InputException(
            "expected the JSON or YAML output of aws iam get-account-authorization-details");
      }
      List<SavedAccount> accounts = roots.stream().map(SavedAccount::new).toList();
      if (accounts.stream().anyMatch(account -> account.principals().isEmpty())) {
        throw new InputException(
            "holds no role or user with a valid ARN; save it without --filter, and leave the account"
                + " ids as they are");
      }
      return accounts;
    } catch (InputException e) {
      throw e.in(file.toString());
    }
  }
}
