package io.iamend.boundary;

import io.iamend.policy.PolicyDocument;
import io.iamend.text.Internal;
import java.util.List;

/**
 * A boundary's document, which is too long only if nothing more could be done.
 *
 * @param changes the steps that were taken to shorten it, one sentence or two each
 * @param addsActions whether its wildcards admit more than Describe and List actions
 */
@Internal
public record FittedBoundary(PolicyDocument document, List<String> changes, boolean addsActions) {
  public FittedBoundary {
    changes = List.copyOf(changes);
  }

  public static FittedBoundary of(BoundaryRequest request) {
    return new BoundaryFitter(request).fit();
  }

  public boolean fits() {
    return document.size() <= PolicyDocument.MANAGED_LIMIT;
  }
}
