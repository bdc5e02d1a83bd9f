package io.iamend.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Command;
import io.iamend.text.Json;
import java.time.Clock;
import java.util.UUID;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;

/**
 * Makes the approval function's payload: a command, and a signed but unsent GetCallerIdentity
 * request that proves who gives it. The secret key stays on this machine.
 */
public final class CommandSigner {
  private final AwsClients clients;
  private final String stackId;

  /** {@code stackId} is the stack's output of that name. */
  public CommandSigner(AwsClients clients, String stackId) {
    this.clients = clients;
    this.stackId = stackId;
  }

  /** JSON that is good for this command, on this stack, once, for five minutes. */
  public String sign(Command command) {
    return sign(command, Clock.systemUTC());
  }

  String sign(Command command, Clock clock) {
    String nonce = UUID.randomUUID().toString();
    SdkHttpRequest unsigned =
        StsRequest.about(clients, StsRequest.digest(stackId, nonce, command)).build();
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(
                r ->
                    r.identity(clients.credentials().resolveCredentials())
                        .request(unsigned)
                        .payload(ContentStreamProvider.fromUtf8String(StsRequest.BODY))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sts")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, clients.region().id())
                        .putProperty(HttpSigner.SIGNING_CLOCK, clock))
            .request();
    ObjectNode payload = Json.object().put("nonce", nonce).set("command", command.toJson());
    ObjectNode proof = payload.putObject("proof");
    for (String header : CommandVerifier.PROOF_HEADERS) {
      signed.firstMatchingHeader(header).ifPresent(value -> proof.put(header, value));
    }
    return Json.compact(payload);
  }
}
