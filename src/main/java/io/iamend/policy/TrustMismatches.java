package io.iamend.policy;

import io.iamend.policy.Statement.Effect;
import io.iamend.policy.TrustPolicy.Entry;
import io.iamend.text.Internal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the differences between a pod's request for a role and that role's trust policy.
 *
 * <p>AWS never says which part of a trust policy failed. So each Allow is tested against the
 * request, and the differences from the one that came closest are reported. For example, a token
 * for {@code karpenter/karpenter} against a policy that names {@code kube-system/karpenter} gives
 * "the pod's namespace is karpenter, and the trust policy names kube-system".
 */
@Internal
public final class TrustMismatches {
  private static final String WEB_IDENTITY = "sts:AssumeRoleWithWebIdentity";
  private static final String ASSUME_ROLE = "sts:AssumeRole";
  private static final String TAG_SESSION = "sts:TagSession";
  private static final String PROVIDER_MARK = ":oidc-provider/";

  private final TrustPolicy trust;
  private final TrustRequest request;

  private TrustMismatches(TrustPolicy trust, TrustRequest request) {
    this.trust = trust;
    this.request = request;
  }

  /** Each difference as a clause; none if the policy, as far as it can be told, lets the pod in. */
  public static List<String> between(TrustPolicy trust, TrustRequest request) {
    var comparison = new TrustMismatches(trust, request);
    String provider = request.provider();
    return provider == null ? comparison.ofPodIdentity() : comparison.ofWebIdentity(provider);
  }

  private List<String> ofWebIdentity(String provider) {
    String issuer = issuerOf(provider);
    RequestContext context =
        with(
            with(RequestContext.UNKNOWN, issuer + ":sub", request.subject()),
            issuer + ":aud",
            request.audience());
    if (isDenied(WEB_IDENTITY, entry -> names(entry.federated(), provider), context)) {
      return List.of("a Deny in the trust policy matches this token");
    }
    List<Entry> candidates =
        allowsOf(WEB_IDENTITY).filter(entry -> !entry.federated().isEmpty()).toList();
    if (candidates.isEmpty()) {
      return List.of("the trust policy allows no OIDC provider " + WEB_IDENTITY + meantFor());
    }
    // A statement for the right provider is the one that was meant, however much else differs.
    List<Entry> ofProvider =
        candidates.stream().filter(entry -> names(entry.federated(), provider)).toList();
    return closest(
        ofProvider.isEmpty() ? candidates : ofProvider,
        entry -> differences(entry, provider, context));
  }

  private String meantFor() {
    if (!trust.providers().isEmpty()) {
      return "; its statement for the provider has another action";
    }
    if (trust.trustsService(TrustPolicy.POD_IDENTITY_SERVICE)) {
      return "; the role is set up for Pod Identity, and the pod uses IRSA";
    }
    return trust.trustsService("ec2.amazonaws.com") ? "; the role is meant for EC2 instances" : "";
  }

  private List<String> differences(Entry entry, String provider, RequestContext context) {
    List<String> found = new ArrayList<>();
    String trusted = names(entry.federated(), provider) ? provider : entry.federated().get(0);
    if (!trusted.equals(provider)) {
      found.add(
          issuerOf(trusted).equals(issuerOf(provider))
              ? "the token's provider is %s, and the trust policy names %s"
                  .formatted(provider, trusted)
              : "the token's issuer is %s, and the trust policy names %s"
                  .formatted(issuerOf(provider), issuerOf(trusted)));
    }
    for (Condition test : entry.statement().conditions()) {
      String key = test.key();
      String claim = key.substring(key.lastIndexOf(':') + 1).toLowerCase(Locale.ROOT);
      if (!claim.equals("sub") && !claim.equals("aud")) {
        continue;
      }
      String rightKey = issuerOf(provider) + ":" + claim;
      if (!key.equalsIgnoreCase(rightKey)
          && !key.equalsIgnoreCase(issuerOf(trusted) + ":" + claim)) {
        // No token brings that key, so the test sees it as absent.
        if (Evaluator.holds(test, RequestContext.EMPTY) == Truth.NO) {
          found.add("the condition's key is %s, and must be %s".formatted(key, rightKey));
        }
        continue;
      }
      var onRightKey = new Condition(test.operator(), rightKey, test.values());
      if (Evaluator.holds(onRightKey, context) == Truth.NO) {
        found.add(claim.equals("sub") ? subjectDifference(test) : audienceDifference(test));
      }
    }
    return found;
  }

  private String subjectDifference(Condition test) {
    String subject = String.valueOf(request.subject());
    return wildcardUnderEquals(test, subject)
        .or(() -> ServiceAccount.ofSubject(subject).flatMap(pod -> partThatDiffers(pod, test)))
        .orElseGet(() -> plainDifference("the token's subject", subject, test));
  }

  private static Optional<String> partThatDiffers(ServiceAccount pod, Condition test) {
    if (test.operator().contains("Not")) {
      return Optional.empty();
    }
    for (String value : test.values()) {
      ServiceAccount named = ServiceAccount.ofSubject(value).orElse(null);
      if (named != null && named.toString().equalsIgnoreCase(pod.toString())) {
        return Optional.of(
            "the service account is %s, and the trust policy's %s differs in letter case"
                .formatted(pod, named));
      }
      if (named != null && Glob.matches(named.name(), pod.name())) {
        return Optional.of(
            "the pod's namespace is %s, and the trust policy names %s"
                .formatted(pod.namespace(), named.namespace()));
      }
    }
    return test.values().stream()
        .flatMap(value -> ServiceAccount.ofSubject(value).stream())
        .filter(named -> Glob.matches(named.namespace(), pod.namespace()))
        .findFirst()
        .map(
            named ->
                "the service account's name is %s, and the trust policy names %s"
                    .formatted(pod.name(), named.name()));
  }

  private String audienceDifference(Condition test) {
    if (test.values().stream().anyMatch(value -> value.startsWith("system:serviceaccount:"))) {
      return "the trust policy has a service account under the key :aud, where it needs :sub";
    }
    String audience = String.valueOf(request.audience());
    return wildcardUnderEquals(test, audience)
        .orElseGet(() -> plainDifference("the token's audience", audience, test));
  }

  private List<String> ofPodIdentity() {
    String service = TrustPolicy.POD_IDENTITY_SERVICE;
    if (!trust.trustsService(service)) {
      String irsa = trust.providers().isEmpty() ? "" : "; the role is set up for IRSA";
      return List.of("the trust policy does not name the service " + service + irsa);
    }
    RequestContext context = podIdentityTags();
    List<String> found = new ArrayList<>();
    for (String action : List.of(ASSUME_ROLE, TAG_SESSION)) {
      List<Entry> candidates =
          allowsOf(action).filter(entry -> entry.services().contains(service)).toList();
      if (isDenied(action, entry -> names(entry.services(), service), context)) {
        found.add("a Deny in the trust policy matches this pod");
      } else if (candidates.isEmpty()) {
        found.add("the trust policy does not allow %s %s".formatted(service, action));
      } else {
        found.addAll(closest(candidates, entry -> failedTests(entry, context)));
      }
    }
    return found.stream().distinct().toList();
  }

  private RequestContext podIdentityTags() {
    Optional<ServiceAccount> pod =
        Optional.ofNullable(request.subject()).flatMap(ServiceAccount::ofSubject);
    RequestContext tags =
        with(RequestContext.UNKNOWN, "aws:RequestTag/eks-cluster-arn", request.clusterArn());
    RequestContext ofCluster = with(tags, "aws:RequestTag/eks-cluster-name", request.cluster());
    return pod.map(
            known ->
                ofCluster
                    .with("aws:RequestTag/kubernetes-namespace", known.namespace())
                    .with("aws:RequestTag/kubernetes-service-account", known.name()))
        .orElse(ofCluster);
  }

  private static List<String> failedTests(Entry entry, RequestContext context) {
    List<String> found = new ArrayList<>();
    for (Condition test : entry.statement().conditions()) {
      if (Evaluator.holds(test, context) == Truth.NO) {
        String actual = String.join(", ", context.lookup(test.key()).orElse(List.of()));
        found.add(
            wildcardUnderEquals(test, actual)
                .orElseGet(() -> plainDifference(test.key(), actual, test)));
      }
    }
    return found;
  }

  private static Optional<String> wildcardUnderEquals(Condition test, String actual) {
    return test.values().stream()
        .filter(value -> test.operator().contains("StringEquals") && Glob.matches(value, actual))
        .findFirst()
        .map(
            value ->
                "the trust policy has %s under StringEquals, which takes a wildcard literally; it needs StringLike"
                    .formatted(value));
  }

  private static String plainDifference(String what, String actual, Condition test) {
    String verb = test.operator().contains("Not") ? "excludes" : "names";
    return "%s is %s, and the trust policy %s %s"
        .formatted(what, actual, verb, String.join(", ", test.values()));
  }

  private boolean isDenied(String action, Predicate<Entry> namesCaller, RequestContext context) {
    var call = new Request(action, "*", context);
    return trust.entries().stream()
        .filter(entry -> entry.statement().effect() == Effect.DENY && namesCaller.test(entry))
        .anyMatch(entry -> Evaluator.matches(entry.statement(), call) == Truth.YES);
  }

  private Stream<Entry> allowsOf(String action) {
    return trust.allows().stream().filter(entry -> entry.statement().appliesTo(action));
  }

  private static List<String> closest(
      List<Entry> candidates, Function<Entry, List<String>> differences) {
    return candidates.stream()
        .map(differences)
        .min(Comparator.comparingInt(List::size))
        .orElseThrow();
  }

  private static boolean names(List<String> principals, String caller) {
    return principals.contains(caller) || principals.contains("*");
  }

  private static String issuerOf(String provider) {
    int mark = provider.indexOf(PROVIDER_MARK);
    return mark < 0 ? provider : provider.substring(mark + PROVIDER_MARK.length());
  }

  private static RequestContext with(RequestContext context, String key, @Nullable String value) {
    return value == null ? context : context.with(key, value);
  }
}
