package io.iamend.remediation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A line of the audit history with what it is about, so that an export can be read by itself. The
 * other fields are null for a line about the stack, such as a pause or a deployment.
 *
 * @param action the denied action; null for an incident, whose patch has the actions
 */
@Internal
public record HistoryLine(
    Transition transition,
    @Nullable String principal,
    @Nullable String action,
    @Nullable String account,
    @Nullable String cluster) {

  public ObjectNode toJson() {
    return transition
        .toJson()
        .put("principal", principal)
        .put("action", action)
        .put("account", account)
        .put("cluster", cluster);
  }
}
