package io.iamend.triage;

import io.iamend.catalog.Catalog;
import io.iamend.catalog.Permission;
import io.iamend.catalog.Profile;
import io.iamend.catalog.Release;
import io.iamend.denial.Cause;
import io.iamend.denial.Symptom;
import io.iamend.policy.Arn;
import io.iamend.policy.Condition;
import io.iamend.policy.PrincipalArn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Guesses which policy stopped a call when the principal's own were not read. AWS words a failed
 * condition exactly as a missing Allow, and older messages name no policy at all.
 */
record PolicyGuesses(DeniedCall call, Catalog catalog) {
  private static final String TAG_KEY = "ResourceTag/";
  private static final Pattern MAKES_A_RESOURCE =
      Pattern.compile(".*:(?:Create(?!Fleet)|Allocate|AddTags|Tag).*");

  /**
   * A guess at a failed tag condition.
   *
   * @param likeliest whether it goes before a missing Allow
   */
  record TagGuess(PossibleCause cause, boolean likeliest) {}

  /**
   * A tag condition is the likeliest cause when upstream has long granted the action, so that no
   * copy of its policy lacks it, and either grants it only on tagged resources or the program's
   * earlier calls show that it has the policy.
   */
  Optional<TagGuess> failedTagCondition() {
    String action = call.action();
    Profile profile = find(call.decision().profile()).orElse(null);
    if (action == null || profile == null || !isOnExistingResource(action)) {
      return Optional.empty();
    }
    List<Permission> forms = current(profile, action);
    Condition own = forms.stream().flatMap(PolicyGuesses::tagTests).findFirst().orElse(null);
    if (own == null && call.program().filter(one -> one.taggedCalls().contains(action)).isEmpty()) {
      return Optional.empty();
    }
    boolean onlyTagged =
        own != null && forms.stream().allMatch(form -> tagTests(form).findAny().isPresent());
    boolean hasPolicy = call.program().filter(one -> one.isLaterCall(action)).isPresent();
    boolean likeliest = (onlyTagged || hasPolicy) && isLongStanding(profile, action);
    return Optional.of(new TagGuess(tagCause(action, own, onlyTagged), likeliest));
  }

  /** EC2 names a resource that it is about to create with a star in place of the id. */
  private boolean isOnExistingResource(String action) {
    String resource = call.denial().resource();
    boolean retags = call.is("ec2:CreateTags") && resource != null && !resource.endsWith("*");
    return retags || !MAKES_A_RESOURCE.matcher(action).matches();
  }

  private PossibleCause tagCause(String action, @Nullable Condition test, boolean onlyTagged) {
    String key = test == null ? "KEY" : named(test.key().split(TAG_KEY, 2)[1]);
    boolean anyValue = test == null || test.operator().equals("Null");
    String value = test == null || anyValue ? "VALUE" : named(test.values().get(0));
    String tag =
        test == null ? "the cluster's tag" : "the tag " + key + (anyValue ? "" : "=" + value);
    var commands = new TagCommands(action, call.denial().resource());
    return new PossibleCause(
        DiagnosisCode.FAILED_CONDITION,
        "%s %s only on resources with %s, and %s probably lacks it."
            .formatted(
                onlyTagged ? "Upstream allows" : "Policies often allow",
                action,
                tag,
                Objects.toString(call.denial().resource(), "this resource")),
        "If the resource is the cluster's own, tag it: `%s`.".formatted(commands.set(key, value)),
        "`%s`.".formatted(commands.show()));
  }

  private String named(String template) {
    return template
        .replace("{{cluster}}", Objects.toString(call.decision().cluster(), "CLUSTER"))
        .replaceAll("\\{\\{[a-z-]+}}|\\$\\{[^}]*}", "VALUE");
  }

  /** Whether the older half of the profile's releases already had the action. */
  private static boolean isLongStanding(Profile profile, String action) {
    List<Release> releases = profile.releases();
    return !releases.isEmpty()
        && profile.forms(action).stream()
            .flatMap(form -> Stream.ofNullable(form.provenance().since()))
            .anyMatch(since -> !releases.get((releases.size() - 1) / 2).isBefore(since));
  }

  /** Today's forms, less those for tagging a resource as it is created. */
  private static List<Permission> current(Profile profile, String action) {
    return profile.forms(action).stream()
        .filter(form -> form.provenance().droppedIn() == null)
        .filter(
            form ->
                form.conditions().stream().noneMatch(test -> test.key().endsWith(":CreateAction")))
        .toList();
  }

  private static Stream<Condition> tagTests(Permission form) {
    return form.conditions().stream()
        .filter(test -> test.key().contains(TAG_KEY))
        .filter(test -> !(test.operator().equals("Null") && test.values().contains("true")));
  }

  private Optional<Profile> find(@Nullable String profile) {
    return Optional.ofNullable(profile).flatMap(catalog::find);
  }

  /** Words a cause that the comparison with the catalog could not rule out. */
  PossibleCause fromComparison(DiagnosisCode code) {
    String check =
        "`iamend check %s --principal %s`."
            .formatted(call.decision().profile(), Objects.toString(call.principal(), "ARN"));
    return code == DiagnosisCode.FAILED_CONDITION
        ? new PossibleCause(
            code,
            "The policy may have this statement already, with a condition that failed.",
            "Then make the request meet it.",
            check)
        : new PossibleCause(
            code,
            "The cluster may be on another release than this assumes.",
            "Declare its `release`.",
            check);
  }

  /** S3's Block Public Access, which no Allow overrides. */
  Optional<PossibleCause> publicAccessBlocked() {
    if (!call.shows(Symptom.PUBLIC_ACCESS) || !String.valueOf(call.action()).startsWith("s3:Put")) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.GUARDRAIL,
            "The call would make S3 data public, which Block Public Access or the organization forbids.",
            "Serve the files another way, such as through CloudFront, or ask the owner of that"
                + " setting. No Allow overrides it.",
            "`aws s3api get-public-access-block --bucket BUCKET`, and `aws s3control"
                + " get-public-access-block --account-id ACCOUNT`."));
  }

  /** What a key or a file system must allow, for refusals whose words name no policy. */
  Optional<PossibleCause> keyOrFileSystemRefused() {
    if (call.shows(Symptom.VOLUME_KEY)) {
      return Optional.of(
          new PossibleCause(
              DiagnosisCode.RESOURCE_POLICY,
              "EC2 could not use the KMS key of the instance's volume. Usually the key's policy leaves out whoever launched it.",
              "For an Auto Scaling group, let AWSServiceRoleForAutoScaling use the key and create grants on it. Check also that the key is enabled.",
              "`aws kms get-key-policy --policy-name default --key-id KEY`."));
    }
    if (call.shows(Symptom.MOUNT_REFUSED)) {
      return Optional.of(
          new PossibleCause(
              DiagnosisCode.RESOURCE_POLICY,
              "The EFS file system refused the mount, usually because of its own policy.",
              "Mount with the `iam` option, since a mount is anonymous without it, and let the mounting role have elasticfilesystem:ClientMount. An access point whose directory does not exist fails in the same way.",
              "`aws efs describe-file-system-policy --file-system-id ID`."));
    }
    return Optional.empty();
  }

  /**
   * Karpenter checks its permissions with a trial launch, which rules on instances often refuse.
   */
  Optional<PossibleCause> trialCallRefused() {
    if (!call.shows(Symptom.TRIAL_CALL)) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.GUARDRAIL,
            "Karpenter's trial call was refused. Every version of its policy has this action, so the"
                + " usual cause is an SCP on instance types, tags, encryption or metadata options.",
            "Make the NodePool and the EC2NodeClass meet the organization's rules.",
            Lookups.best(call.denial())));
  }

  /** Whether the resource is another account's, whose policy must let the caller in as well. */
  boolean isCrossAccount() {
    PrincipalArn caller = call.principal();
    return caller != null
        && Arn.parse(String.valueOf(call.denial().resource()))
            .filter(
                arn -> arn.account().matches("\\d{12}") && !arn.account().equals(caller.account()))
            .isPresent();
  }

  Optional<PossibleCause> resourcePolicy() {
    String action = String.valueOf(call.action());
    String show =
        switch (action.split(":", 2)[0]) {
          case "kms" -> "aws kms get-key-policy --policy-name default --key-id KEY";
          case "s3" -> "aws s3api get-bucket-policy --bucket BUCKET";
          case "sqs" -> "aws sqs get-queue-attributes --attribute-names Policy --queue-url URL";
          case "ecr" -> "aws ecr get-repository-policy --repository-name NAME";
          case "secretsmanager" -> "aws secretsmanager get-resource-policy --secret-id SECRET";
          default -> null;
        };
    boolean onAResource = call.denial().resource() != null || action.startsWith("kms:");
    if (show == null || !onAResource || call.denial().cause() != Cause.UNSTATED) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.RESOURCE_POLICY,
            isCrossAccount()
                ? "The resource is another account's, so its own policy must let this caller in."
                : "The resource's own policy may keep this caller out.",
            "Ask its owner to allow the caller.",
            "`" + show + "`."));
  }

  Optional<PossibleCause> unnamedGuardrail() {
    if (call.denial().cause() != Cause.UNSTATED) {
      return Optional.empty();
    }
    return Optional.of(
        new PossibleCause(
            DiagnosisCode.GUARDRAIL,
            "The message names no policy, and an SCP or a permissions boundary reads the same.",
            "Ask the organization's administrator.",
            Lookups.simulateGuardrails(call)));
  }
}
