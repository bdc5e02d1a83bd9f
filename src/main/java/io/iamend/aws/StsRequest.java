package io.iamend.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.remediation.Command;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.net.URI;
import java.util.stream.Stream;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.sts.endpoints.StsEndpointProvider;

/** The GetCallerIdentity request that the CLI signs and the approval function sends. */
final class StsRequest {
  static final String BODY = "Action=GetCallerIdentity&Version=2011-06-15";

  /** Holds the hash of the stack and the command, which the signature thereby covers. */
  static final String COMMAND_HEADER = "x-iamend-command";

  private StsRequest() {}

  /** Each side builds the request for itself, so no caller chooses where it goes. */
  static SdkHttpRequest.Builder about(AwsClients clients, String digest) {
    return SdkHttpRequest.builder()
        .method(SdkHttpMethod.POST)
        .uri(endpoint(clients))
        .putHeader("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
        .putHeader(COMMAND_HEADER, digest);
  }

  static String digest(String stackId, String nonce, Command command) {
    ObjectNode signed = Json.object().put("stack", stackId).put("nonce", nonce);
    return Sha256.hex(Json.compact(signed.set("command", command.toJson())));
  }

  private static URI endpoint(AwsClients clients) {
    if (clients.endpoint() != null) {
      return clients.endpoint();
    }
    return Stream.of(
            System.getProperty("aws.endpointUrl"),
            System.getenv("AWS_ENDPOINT_URL_STS"),
            System.getenv("AWS_ENDPOINT_URL"))
        .filter(url -> url != null && !url.isBlank())
        .findFirst()
        .map(URI::create)
        .orElseGet(
            () ->
                StsEndpointProvider.defaultProvider()
                    .resolveEndpoint(p -> p.region(clients.region()))
                    .join()
                    .endpointUrl()
                    .toUri());
  }
}
