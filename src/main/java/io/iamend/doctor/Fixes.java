package io.iamend.doctor;

import io.iamend.text.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands that mend a gap. Those that deploy are run from the checkout. */
final class Fixes {
  private Fixes() {}

  /** {@code start} is fixed text; each of the {@code words} is quoted as the shell needs. */
  static String command(String start, String... words) {
    return Stream.concat(Stream.of(start), Stream.of(words).map(Shell::quote))
        .collect(Collectors.joining(" "));
  }

  /** The parameters that are not named keep their values. */
  static String deployHub(Hub hub, String... parameters) {
    String deploy =
        command(
            "sam deploy --resolve-s3 --capabilities CAPABILITY_IAM",
            "--stack-name",
            hub.name(),
            "--region",
            hub.region());
    return parameters.length == 0 ? deploy : command(deploy + " --parameter-overrides", parameters);
  }

  static String deploySpoke(Hub hub, String region) {
    List<String> parameters = new ArrayList<>();
    parameters.add("HubAccount=" + hub.account());
    parameters.add("HubRegion=" + hub.region());
    parameters.add("HubStack=" + hub.name());
    for (String key :
        List.of("WritablePrincipals", "RequiredBoundary", "AllowWritesWithoutBoundary")) {
      hub.parameter(key).ifPresent(value -> parameters.add(key + "=" + value));
    }
    return command(
        deploy("spoke", region) + " --capabilities CAPABILITY_NAMED_IAM --parameter-overrides",
        parameters.toArray(String[]::new));
  }

  /** A trail of iamend's own: putting selectors on another would replace those that it has. */
  static String deployTrail(Account account, String parameter) {
    return account.isHub()
        ? deployHub(account.hub(), parameter)
        : command(deploy("trail", account.hub().region()) + " --parameter-overrides", parameter);
  }

  private static String deploy(String template, String region) {
    return command(
        "aws cloudformation deploy --template-file config/%1$s.yaml --stack-name iamend-%1$s"
            .formatted(template),
        "--region",
        region);
  }
}
