package io.iamend.aws;

import io.iamend.remediation.Secrets;
import io.iamend.text.InputException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** Reads Secrets Manager, and keeps each value for a few minutes so that rotation takes effect. */
public final class SecretsReader implements Secrets {
  private static final Duration KEPT = Duration.ofMinutes(5);

  private final SecretsManagerClient client;
  private final InstantSource clock;
  private final Map<String, String> values = new HashMap<>();
  private Instant keptUntil = Instant.MIN;

  public SecretsReader(SecretsManagerClient client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
  }

  @Override
  public synchronized String read(String secretId) {
    if (clock.instant().isAfter(keptUntil)) {
      values.clear();
      keptUntil = clock.instant().plus(KEPT);
    }
    return values.computeIfAbsent(secretId, this::fetch);
  }

  private String fetch(String secretId) {
    String value = client.getSecretValue(request -> request.secretId(secretId)).secretString();
    if (value == null) {
      throw new InputException("secret " + secretId + " is binary; store it as text");
    }
    return value;
  }
}
