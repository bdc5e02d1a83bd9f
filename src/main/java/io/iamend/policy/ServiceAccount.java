package io.iamend.policy;

import io.iamend.text.Internal;
import java.util.Optional;

/** A Kubernetes service account. One that a trust policy names may hold wildcards. */
@Internal
public record ServiceAccount(String namespace, String name) {
  private static final String SUBJECT_PREFIX = "system:serviceaccount:";

  /** The service account in a token's subject, {@code system:serviceaccount:NAMESPACE:NAME}. */
  public static Optional<ServiceAccount> ofSubject(String subject) {
    String[] parts = subject.split(":", -1);
    return subject.startsWith(SUBJECT_PREFIX) && parts.length == 4
        ? Optional.of(new ServiceAccount(parts[2], parts[3]))
        : Optional.empty();
  }

  public String subject() {
    return SUBJECT_PREFIX + namespace + ":" + name;
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
