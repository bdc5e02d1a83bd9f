package io.iamend.denial;

import io.iamend.policy.TrustRequest;
import io.iamend.text.Internal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a denial shows of its cause, beyond the call itself. None of it ever reaches a patch.
 *
 * @param authorizationId the id by which AWS explains the denial, for about a day
 * @param program the profile of the program that seems to have made the call. Unlike {@link
 *     Hints#profile}, it is also set where the program ran under a role that is not its own
 * @param trustRequest what a pod asked for, where IRSA or Pod Identity refused it
 * @param podIdentityFaults for a node's refused Pod Identity call, what is wrong with the trust
 *     policies of its cluster's roles; null where they were not read
 */
@Internal
public record Details(
    @Nullable String authorizationId,
    @Nullable String program,
    Set<Symptom> symptoms,
    @Nullable TrustRequest trustRequest,
    @Nullable List<String> podIdentityFaults) {
  public static final Details NONE = new Details(null, null, Set.of(), null, null);

  public Details {
    symptoms = Set.copyOf(symptoms);
    podIdentityFaults = podIdentityFaults == null ? null : List.copyOf(podIdentityFaults);
  }

  public boolean shows(Symptom symptom) {
    return symptoms.contains(symptom);
  }

  public Details withAuthorizationId(@Nullable String id) {
    return new Details(id, program, symptoms, trustRequest, podIdentityFaults);
  }

  Details withTrustRequest(@Nullable TrustRequest request) {
    return new Details(authorizationId, program, symptoms, request, podIdentityFaults);
  }

  public Details withPodIdentityFaults(List<String> faults) {
    return new Details(authorizationId, program, symptoms, trustRequest, faults);
  }
}
