package io.iamend.cli;

import io.iamend.aws.MemberAccess;
import io.iamend.catalog.Variable;
import io.iamend.text.InputException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that name other accounts to read, and the role through which to read them. */
final class AccountOptions {
  @Option(
      names = "--account",
      paramLabel = "ID",
      split = ",",
      description = "Also read these accounts.")
  private List<String> accounts = new ArrayList<>();

  @Option(
      names = "--member-role",
      paramLabel = "NAME",
      description = "The role to assume in other accounts (default: ${DEFAULT-VALUE}).")
  private String role = MemberAccess.DEFAULT_ROLE;

  void check() {
    for (String account : accounts()) {
      if (!Variable.ACCOUNT.accepts(account)) {
        throw new InputException("\"" + account + "\" is not an account id; expected 12 digits");
      }
    }
    if (!role.matches("([\\w+=,.@-]+/)*[\\w+=,.@-]{1,64}")) {
      throw new InputException("\"" + role + "\" is not a role's name; expected NAME or PATH/NAME");
    }
  }

  /** AWS's console writes an id as 1111-2222-3333, and people paste that. */
  List<String> accounts() {
    return accounts.stream().map(id -> id.strip().replace("-", "")).distinct().toList();
  }

  String role() {
    return role;
  }
}
