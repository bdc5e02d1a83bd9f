package io.iamend.setup;

import io.iamend.catalog.CapaRole;
import io.iamend.catalog.Catalog;
import io.iamend.catalog.Tool;
import io.iamend.catalog.Variable;
import io.iamend.config.PrincipalEntry;
import io.iamend.plan.SpecRoles;
import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Sentences;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Collects a fleet's principals, and groups them into as few entries as describe them truly.
 *
 * <p>The roles of one kops cluster share a pattern, such as {@code role/*.prod.example.com}, and so
 * do those of one CAPA installation. A principal gets an entry of its own if the pattern misses it
 * (kops hashes long names), or if the shared release and features would misdescribe it. The first
 * entry that matches decides, so exact entries come first and longer patterns before shorter ones:
 * {@code *.dev.example.com} must stand before {@code *.example.com}.
 */
@Internal
public final class Draft {
  private final Catalog catalog;

  /** By {@link PrincipalArn#uniqueName}. */
  private final Map<String, FoundPrincipal> found = new TreeMap<>();

  private final List<String> notes = new ArrayList<>();

  public Draft(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Adds the principal if it belongs to a cluster. */
  public void add(IamRecord record) {
    FoundPrincipal.inIam(catalog, record).ifPresent(one -> found.put(one.arn().uniqueName(), one));
  }

  /**
   * Adds a spec's roles; call it after the records. A spec names no account, so a cluster belongs
   * to each account that has its roles already, and otherwise to {@code fallback}.
   */
  public void addSpec(List<SpecRoles.Role> roles, String partition, String fallback) {
    var clusters =
        roles.stream()
            .collect(
                Collectors.groupingBy(
                    role -> role.values().get(Variable.CLUSTER).orElse("the AWSIAMConfiguration"),
                    TreeMap::new,
                    Collectors.toList()));
    clusters.forEach(
        (cluster, own) -> {
          List<String> holders = accountsHolding(own);
          List<String> accounts = holders.isEmpty() ? List.of(fallback) : holders;
          if (holders.size() != 1) {
            note(
                "For %s, account %s was guessed; --from ID=SPEC names the right one."
                    .formatted(cluster, Sentences.list(accounts)));
          }
          accounts.forEach(account -> addSpecIn(own, partition, account));
        });
  }

  /** Adds the roles of a spec whose account is known; call it after the records. */
  public void addSpecIn(List<SpecRoles.Role> roles, String partition, String account) {
    for (SpecRoles.Role role : roles) {
      var arn = new PrincipalArn(partition, account, PrincipalArn.Kind.ROLE, "/", role.name());
      FoundPrincipal known = found.get(arn.uniqueName());
      if (known != null && known.spec() != null && !role.equals(known.spec())) {
        throw new InputException(
            "two specs describe %s. Give one, or name each one's account with --from ID=SPEC"
                .formatted(arn));
      }
      found.put(arn.uniqueName(), FoundPrincipal.inSpec(role, arn, known));
    }
  }

  /** Adds a sentence to the comment at the top of the file. */
  public void note(String sentence) {
    notes.add(sentence);
  }

  public int principalCount() {
    return found.size();
  }

  /**
   * The configuration file.
   *
   * @param caller the ARN that STS gives for whoever runs the command; null if it is not known
   */
  public String yaml(@Nullable String caller) {
    return new DraftText(entries(), notes, caller).yaml();
  }

  private List<String> accountsHolding(List<SpecRoles.Role> roles) {
    List<String> names = roles.stream().map(SpecRoles.Role::name).toList();
    return found.values().stream()
        .filter(one -> one.record() != null && names.contains(one.arn().name()))
        .map(one -> one.arn().account())
        .distinct()
        .toList();
  }

  private List<DraftEntry> entries() {
    List<DraftEntry> entries = new ArrayList<>();
    found.values().stream()
        .collect(Collectors.groupingBy(one -> sharedPattern(one).orElse(one.arn().toString())))
        .forEach((match, members) -> entries.addAll(entriesFor(new DraftEntry(match, members))));
    entries.sort(
        Comparator.comparing(DraftEntry::isPattern)
            .thenComparingInt(entry -> entry.isPattern() ? -entry.match().length() : 0)
            .thenComparing(DraftEntry::match));
    return entries;
  }

  private static List<DraftEntry> entriesFor(DraftEntry shared) {
    if (!shared.isPattern()) {
      return List.of(shared);
    }
    PrincipalEntry entry = shared.toEntry();
    List<DraftEntry> entries = new ArrayList<>();
    for (FoundPrincipal member : shared.members()) {
      DraftEntry own = DraftEntry.of(member);
      if (!member.isDescribedBy(entry, own.toEntry())) {
        entries.add(DraftEntry.of(member.within(shared.fittingReleases(), shared.values())));
      } else if (!Glob.matches(shared.match(), own.match())) {
        entries.add(new DraftEntry(own.match(), shared.members()));
      }
    }
    if (entries.size() < shared.members().size()) {
      entries.add(shared);
    }
    return entries;
  }

  private static Optional<String> sharedPattern(FoundPrincipal principal) {
    PrincipalArn arn = principal.arn();
    String roles = "arn:%s:iam::%s:role/".formatted(arn.partition(), arn.account());
    // A role whose signs disagree must not lend its values to a cluster.
    if (arn.kind() != PrincipalArn.Kind.ROLE || !principal.disagreements().isEmpty()) {
      return Optional.empty();
    }
    if (principal.profile().tool() == Tool.KOPS) {
      return principal.values().get(Variable.CLUSTER).map(cluster -> roles + "*." + cluster);
    }
    String prefix = principal.values().get(Variable.NAME_PREFIX).orElse("");
    String suffix = principal.values().get(Variable.NAME_SUFFIX).orElse(CapaRole.DEFAULT_SUFFIX);
    // A shorter suffix, such as "-dev", could end any role's name.
    return principal.profile().tool() == Tool.CAPA && suffix.endsWith(CapaRole.DEFAULT_SUFFIX)
        ? Optional.of(roles + prefix + "*" + suffix)
        : Optional.empty();
  }
}
