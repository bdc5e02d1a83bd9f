package io.iamend.triage;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Variable;
import io.iamend.denial.Denial;
import io.iamend.policy.Arn;
import io.iamend.policy.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values for a patch's variables. Where nothing trusted gives one, a suggestion may borrow it
 * from the denial, as a checked literal; a trusted value always wins.
 */
record PatchVariables(Bindings trusted, Bindings borrowed) {
  // S3 keys, the longest resource names, stop at 1,024 bytes.
  private static final int LONGEST_RESOURCE = 2_048;
  private static final Pattern PARTITION_FIELD = Pattern.compile("(?<=arn:)[^:]++(?=:)");
  private static final Pattern TOKEN = Pattern.compile("\\{\\{[a-z-]+}}|[*?]|[^*?{]+|\\{");

  // A store ends at the first segment that can be the cluster, and a kops cluster's name has a dot.
  // Outside S3 the name may be an EKS cluster's, which has none.
  private static final Map<Variable, String> BORROWABLE =
      Map.of(
          Variable.STATE_STORE, "[^/]+(?:/[^/]+){0,16}?",
          Variable.STATE_BUCKET, "[^/]+",
          Variable.CLUSTER, "[^/.]++\\.[^/]+",
          Variable.DNS_ZONE, "[^/]+",
          Variable.ACCOUNT, "\\d{12}",
          Variable.REGION, "[^:]+");

  static PatchVariables of(RecognisedPrincipal principal, Denial denial) {
    String region = denial.occurrence().region();
    String partition = partitionOf(denial);
    return new PatchVariables(
            principal.bindings().orElse(Bindings.NONE.with(Variable.PARTITION, partition)),
            Bindings.NONE)
        .borrowing(Variable.REGION, region)
        .borrowing(Variable.ACCOUNT, denial.occurrence().account())
        .borrowing(Variable.CLUSTER, denial.hints().cluster());
  }

  /** For a caller with no whole ARN. A redacted one in the message still shows its partition. */
  private static String partitionOf(Denial denial) {
    Denial.Occurrence occurrence = denial.occurrence();
    return partitionIn(denial.resource())
        .or(() -> Optional.ofNullable(occurrence.region()).map(Arn::partitionOf))
        .or(() -> partitionIn(occurrence.message()))
        .orElse("aws");
  }

  private static Optional<String> partitionIn(@Nullable String text) {
    return Stream.ofNullable(text)
        .flatMap(whole -> PARTITION_FIELD.matcher(whole).results())
        .map(MatchResult::group)
        .filter(Variable.PARTITION::accepts)
        .findFirst();
  }

  Bindings all() {
    return trusted.orElse(borrowed);
  }

  /** These values, with any that make the template match the resource; nothing if none do. */
  Optional<PatchVariables> matching(String template, String resource) {
    String pattern = all().fill(template);
    if (!pattern.contains("{{")) {
      return Optional.of(this).filter(same -> Glob.matches(pattern, resource));
    }
    String shape = pattern.replaceAll("\\{\\{[a-z-]+}}", "*");
    if (resource.length() > LONGEST_RESOURCE || !Glob.matches(shape, resource)) {
      return Optional.empty();
    }
    List<Variable> captured = new ArrayList<>();
    Matcher match = toRegex(pattern, captured).matcher(resource);
    if (!match.matches()) {
      return Optional.empty();
    }
    PatchVariables found = this;
    for (int i = 0; i < captured.size(); i++) {
      if (!captured.get(i).accepts(match.group(i + 1))) {
        return Optional.empty();
      }
      found = found.borrowing(captured.get(i), match.group(i + 1));
    }
    return Optional.of(found).filter(values -> !values.storeLiesInsideTheCluster());
  }

  // Otherwise STORE/CLUSTER/pki/private/CLUSTER/addons/x would pass for a harmless add-on file.
  private boolean storeLiesInsideTheCluster() {
    return borrowed
        .get(Variable.STATE_STORE)
        .flatMap(store -> all().get(Variable.CLUSTER).map(name -> store.contains("/" + name + "/")))
        .orElse(false);
  }

  private PatchVariables borrowing(Variable variable, @Nullable String value) {
    if (value == null || !variable.accepts(value) || all().get(variable).isPresent()) {
      return this;
    }
    return new PatchVariables(trusted, borrowed.with(variable, value));
  }

  private static Pattern toRegex(String pattern, List<Variable> captured) {
    var regex = new StringBuilder();
    Matcher token = TOKEN.matcher(pattern);
    while (token.find()) {
      String text = token.group();
      Optional<Variable> variable =
          BORROWABLE.keySet().stream().filter(v -> v.placeholder().equals(text)).findFirst();
      if (variable.isPresent()) {
        captured.add(variable.get());
        boolean eksName = variable.get() == Variable.CLUSTER && !pattern.contains(":s3:");
        regex.append('(').append(eksName ? "[^/]+" : BORROWABLE.get(variable.get())).append(')');
      } else if (text.equals("*") || text.startsWith("{{")) {
        regex.append(".*");
      } else {
        regex.append(text.equals("?") ? "." : Pattern.quote(text));
      }
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL);
  }
}
