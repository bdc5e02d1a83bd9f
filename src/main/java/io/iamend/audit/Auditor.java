package io.iamend.audit;

import io.iamend.audit.Audit.Unreadable;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.check.SavedAccount;
import io.iamend.config.Configuration;
import io.iamend.config.PrincipalEntry;
import io.iamend.policy.Glob;
import io.iamend.policy.IamRecord;
import io.iamend.policy.NamedPolicy;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Fence;
import io.iamend.text.InputException;
import io.iamend.text.Internal;
import io.iamend.text.Sentences;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a fleet's accounts and its stack's records, and then makes the {@link Audit}.
 *
 * <p>The caller reads AWS or files, and hands each account over with {@link #add}. A failure is
 * handed over too, so that it appears in the report beside all that could be read. Each principal
 * is compared with its release by the same code that {@code check} and the incidents use.
 */
@Internal
public final class Auditor {
  private final Configuration config;
  private final List<String> profilePatterns;
  private final Map<FleetMember, SavedAccount.Principal> members = new LinkedHashMap<>();
  private final Map<PrincipalArn, LastAccessed> use = new HashMap<>();
  private final GrantListing grants = new GrantListing();
  private final Set<String> accounts = new TreeSet<>();
  private final Set<String> seen = new HashSet<>();
  private final List<Unreadable> unreadable = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** {@code profilePatterns} limit the principals that are compared; none means all. */
  public Auditor(Configuration config, List<String> profilePatterns) {
    this.config = config;
    this.profilePatterns = List.copyOf(profilePatterns);
  }

  /** Takes one account's details, and returns the principals that will be compared. */
  public List<PrincipalArn> add(SavedAccount account) {
    List<PrincipalArn> compared = new ArrayList<>();
    account.malformed().forEach(text -> couldNotRead(text, "it has no valid role or user ARN"));
    for (PrincipalArn arn : account.principals()) {
      accounts.add(arn.account());
      boolean ours = !arn.isManagedByAws() && !arn.path().startsWith(Fence.OWN_PATH);
      try {
        if (seen.add(arn.uniqueName()) && ours && add(arn, account)) {
          compared.add(arn);
        }
      } catch (InputException e) {
        grants.skip(arn);
        couldNotRead(arn.toString(), String.valueOf(e.getMessage()));
      }
    }
    return compared;
  }

  /** Records an account as read, even if it holds no principal. */
  public void addAccount(String id) {
    accounts.add(id);
  }

  public void addLastAccessed(Map<PrincipalArn, LastAccessed> reports) {
    use.putAll(reports);
  }

  /** Takes the live grants that a stack's records hold. */
  public void addRecorded(List<AuditedGrant> recorded) {
    grants.addRecorded(recorded);
  }

  public void couldNotRead(String subject, String reason) {
    unreadable.add(new Unreadable(subject, reason));
  }

  public void note(String sentence) {
    notes.add(sentence);
  }

  /** {@code upgrade} replaces the release of the principals that it fits. */
  public Audit finish(@Nullable Release upgrade, Instant now) {
    List<String> allNotes = new ArrayList<>(notes);
    List<String> upgraded = upgrade == null ? List.of() : upgradedProfiles(upgrade);
    if (upgrade != null) {
      allNotes.add(
          0,
          "Release %s was applied to %s. Any other principal is compared with its own release."
              .formatted(upgrade, Sentences.list(upgraded)));
    }
    List<AuditedPrincipal> principals = new ArrayList<>();
    List<Release> running = new ArrayList<>();
    members.forEach(
        (member, read) -> {
          Release asked = upgraded.contains(member.profile().name()) ? upgrade : null;
          AuditedPrincipal audited = member.audit(read, asked, use.get(member.arn()));
          principals.add(audited);
          if (asked != null) {
            member.oldestRelease(audited).ifPresent(running::add);
          }
        });
    principals.sort(Comparator.comparing(one -> one.arn().toString()));
    // A rollback can be meant, but more often the number is mistyped or is another project's.
    if (upgrade != null && !running.isEmpty() && running.stream().allMatch(upgrade::isBefore)) {
      allNotes.add(
          1,
          "That is older than the release that any of them runs. If it is an add-on's release, name"
              + " the add-on with --profile.");
    }
    if (principals.isEmpty() && !accounts.isEmpty()) {
      allNotes.add(
          "No role or user was recognised. Give yours a profile in the configuration, and pass it"
              + " with --config.");
    }
    allNotes.addAll(absentPrincipals());
    if (!use.isEmpty()) {
      allNotes.add(LastAccessed.LIMITS);
    }
    return new Audit(
        now, List.copyOf(accounts), principals, grants.merged(accounts), unreadable, allNotes);
  }

  private boolean add(PrincipalArn arn, SavedAccount account) {
    IamRecord outline = account.outline(arn);
    FleetMember member = FleetMember.recognise(outline, config).filter(this::isWanted).orElse(null);
    if (member == null
        && outline.policies().identity().stream().noneMatch(NamedPolicy::isIamendGrant)) {
      return false;
    }
    SavedAccount.Principal read = account.read(arn);
    grants.addFound(read.iam());
    if (member != null) {
      members.put(member, read);
    }
    return member != null;
  }

  private boolean isWanted(FleetMember member) {
    return profilePatterns.isEmpty()
        || profilePatterns.stream().anyMatch(one -> Glob.matches(one, member.profile().name()));
  }

  private List<String> upgradedProfiles(Release upgrade) {
    Map<String, Profile> audited = new HashMap<>();
    members.keySet().forEach(member -> audited.put(member.profile().name(), member.profile()));
    List<String> names =
        UpgradeTarget.among(List.copyOf(audited.values()), upgrade).stream()
            .map(Profile::name)
            .sorted()
            .toList();
    // Passing quietly would tell the user that an upgrade is safe, with nothing checked.
    if (names.isEmpty() && unreadable.isEmpty()) {
      throw new InputException(
          "--release %s fits none of the profiles that were found (%s)"
              .formatted(
                  upgrade,
                  audited.isEmpty() ? "none" : String.join(", ", new TreeSet<>(audited.keySet()))));
    }
    return names.isEmpty() ? List.of("no profile") : names;
  }

  private List<String> absentPrincipals() {
    return config.principals().stream()
        .map(PrincipalEntry::match)
        .flatMap(match -> PrincipalArn.parse(match).stream())
        .filter(arn -> accounts.contains(arn.account()) && !seen.contains(arn.uniqueName()))
        .map(arn -> "The configuration names " + arn + ", which its account does not hold.")
        .toList();
  }
}
