package io.iamend.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.http.Secret;
import io.iamend.text.Json;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A request exactly as Slack sent it. It travels whole, so that whoever acts on it can check the
 * signature and need not trust whoever passed it on.
 */
public record SignedRequest(String timestamp, String signature, String body) {
  private static final String HMAC = "HmacSHA256";

  public static SignedRequest sign(Secret secret, Instant at, String body) {
    String timestamp = String.valueOf(at.getEpochSecond());
    return new SignedRequest(timestamp, signatureOf(secret, timestamp, body), body);
  }

  public static SignedRequest fromJson(String json) {
    JsonNode node = Json.parse(json);
    return new SignedRequest(
        node.path("timestamp").asText(),
        node.path("signature").asText(),
        node.path("body").asText());
  }

  public String toJson() {
    return Json.compact(
        Json.object().put("timestamp", timestamp).put("signature", signature).put("body", body));
  }

  /** Whether it has a signature's form, which can be told without reading the secret. */
  public boolean isWellFormed() {
    return timestamp.matches("\\d{1,12}") && signature.matches("v0=[0-9a-f]{64}");
  }

  public boolean isSignedWith(Secret secret) {
    // MessageDigest.isEqual takes the same time wherever the first difference lies.
    return isWellFormed()
        && MessageDigest.isEqual(
            signatureOf(secret, timestamp, body).getBytes(UTF_8), signature.getBytes(UTF_8));
  }

  public Instant sentAt() {
    return Instant.ofEpochSecond(Long.parseLong(timestamp));
  }

  public boolean isWithin(Duration window, Instant now) {
    return Duration.between(sentAt(), now).abs().compareTo(window) <= 0;
  }

  private static String signatureOf(Secret secret, String timestamp, String body) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(secret.reveal().getBytes(UTF_8), HMAC));
      byte[] digest = mac.doFinal(("v0:" + timestamp + ":" + body).getBytes(UTF_8));
      return "v0=" + HexFormat.of().formatHex(digest);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has " + HMAC, e);
    }
  }
}
