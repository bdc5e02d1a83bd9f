package io.iamend.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.remediation.Command;
import io.iamend.remediation.Identity;
import io.iamend.remediation.Operations;
import io.iamend.remediation.Outcome;
import io.iamend.remediation.ReplayGuard;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Has STS say who signed a {@link CommandSigner}'s payload, and then carries out its command. */
public final class CommandVerifier {
  /** Only these headers are taken from the caller, and never the address, body or hash. */
  static final List<String> PROOF_HEADERS =
      List.of("authorization", "x-amz-date", "x-amz-security-token", "x-amz-content-sha256");

  private static final Duration WINDOW = Duration.ofMinutes(5);
  private static final int LARGEST_ANSWER = 16_384;
  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]{1,8192}");
  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential=[\\w-]+/\\d{8}/[a-z0-9-]+/sts/aws4_request, ?"
              + "SignedHeaders=([a-z0-9;-]+), ?Signature=[0-9a-f]{64}");
  private static final Pattern CALLER = Pattern.compile("<Arn>(arn:[^<>&\\s]+)</Arn>");
  private static final Pattern ERROR_CODE = Pattern.compile("<Code>(\\w{1,64})</Code>");
  private static final DateTimeFormatter SIGNING_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final AwsClients clients;
  private final String stackId;
  private final ReplayGuard guard;
  private final InstantSource clock;
  private final Operations operations;

  public CommandVerifier(
      AwsClients clients,
      String stackId,
      ReplayGuard guard,
      InstantSource clock,
      Operations operations) {
    this.clients = clients;
    this.stackId = stackId;
    this.guard = guard;
    this.clock = clock;
    this.operations = operations;
  }

  /** Answers a payload, which anyone who may invoke the function could have written. */
  public Outcome answer(String payload) {
    Command command;
    JsonNode request;
    Instant signedAt;
    try {
      request = Json.parse(payload);
      signedAt = checkProof(request.path("proof"));
      command = Command.read(request.path("command"));
    } catch (InputException e) {
      return Outcome.refused("bad-request", "This is not a signed command: " + e.getMessage());
    }
    if (Duration.between(signedAt, clock.instant()).abs().compareTo(WINDOW) > 0) {
      return Outcome.refused(
          "stale-request", "It was signed at " + signedAt + ", over five minutes from now.");
    }
    String digest = StsRequest.digest(stackId, request.path("nonce").asText(), command);
    String answer = askSts(digest, request.path("proof"));
    Matcher caller = CALLER.matcher(answer);
    if (!caller.find()) {
      Matcher code = ERROR_CODE.matcher(answer);
      return Outcome.refused(
          "bad-signature",
          "STS did not accept the signature for this command and stack"
              + (code.find() ? " (" + code.group(1) + ")." : "."));
    }
    if (!guard.firstUse(digest, signedAt.plus(WINDOW.multipliedBy(3)))) {
      return Outcome.refused("replayed", "This signed command has already been used.");
    }
    return operations.perform(new Identity.Aws(caller.group(1)), command);
  }

  // Without this check, a proof made for any other service that trusts STS would serve here too.
  private static Instant checkProof(JsonNode proof) {
    for (String header : PROOF_HEADERS) {
      if (proof.has(header) && !HEADER_VALUE.matcher(proof.path(header).asText()).matches()) {
        throw new InputException("its " + header + " is not a header's value");
      }
    }
    Matcher authorization = AUTHORIZATION.matcher(proof.path("authorization").asText());
    if (!authorization.matches()) {
      throw new InputException("it has no Signature Version 4 authorization for STS");
    }
    List<String> required = List.of("host", "x-amz-date", StsRequest.COMMAND_HEADER);
    if (!Arrays.asList(authorization.group(1).split(";")).containsAll(required)) {
      throw new InputException("its signature must cover " + String.join(", ", required));
    }
    try {
      return Instant.from(SIGNING_TIME.parse(proof.path("x-amz-date").asText()));
    } catch (DateTimeException e) {
      throw new InputException("it has no valid x-amz-date", e);
    }
  }

  /** STS's answer. Of a refusal only the code is kept, since its message can quote the request. */
  private String askSts(String digest, JsonNode proof) {
    SdkHttpRequest.Builder request = StsRequest.about(clients, digest);
    request.putHeader("Content-Length", String.valueOf(StsRequest.BODY.length()));
    PROOF_HEADERS.stream()
        .filter(proof::has)
        .forEach(header -> request.putHeader(header, proof.path(header).asText()));
    var call =
        HttpExecuteRequest.builder()
            .request(request.build())
            .contentStreamProvider(ContentStreamProvider.fromUtf8String(StsRequest.BODY))
            .build();
    try {
      HttpExecuteResponse response = clients.http().prepareRequest(call).call();
      String body;
      try (InputStream in = response.responseBody().orElseGet(AbortableInputStream::createEmpty)) {
        body = new String(in.readNBytes(LARGEST_ANSWER), UTF_8);
      }
      int status = response.httpResponse().statusCode();
      if (status >= 500) {
        throw new IOException("HTTP " + status);
      }
      Matcher code = ERROR_CODE.matcher(body);
      return status == 200 ? body : code.find() ? code.group() : "";
    } catch (IOException e) {
      throw new UncheckedIOException("STS did not answer: " + e.getMessage(), e);
    }
  }
}
