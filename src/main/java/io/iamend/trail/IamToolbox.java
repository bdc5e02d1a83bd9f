package io.iamend.trail;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.AwsClients;
import io.iamend.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.stream.Stream;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;

/**
 * Calls GetRequestAuthorizationDetails. Its service is in preview and has no client in this version
 * of the SDK, so the one request is signed here.
 */
record IamToolbox(AwsClients clients) {
  private static final int LARGEST_ANSWER = 4 << 20;

  /** The first page of AWS's answer. The id must hold only letters and digits. */
  JsonNode authorizationDetails(String id, Region region) throws IOException {
    SdkHttpRequest unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.GET)
            .uri(endpoint(region))
            .encodedPath("/authorization-details/" + id)
            .build();
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(
                r ->
                    r.identity(clients.credentials().resolveCredentials())
                        .request(unsigned)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "iam")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region.id()))
            .request();
    HttpExecuteResponse response =
        clients.http().prepareRequest(HttpExecuteRequest.builder().request(signed).build()).call();
    try (InputStream body = response.responseBody().orElseGet(AbortableInputStream::createEmpty)) {
      int status = response.httpResponse().statusCode();
      if (status != 200) {
        throw new Refused(status);
      }
      return Json.parse(new String(body.readNBytes(LARGEST_ANSWER), UTF_8));
    }
  }

  /** An answer other than the details. */
  static final class Refused extends IOException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refused(int status) {
      super(
          switch (status) {
            case 403 -> "the credentials lack iam:GetRequestAuthorizationDetails";
            case 404 -> "AWS no longer has them";
            default -> "AWS answered with status " + status;
          });
      this.status = status;
    }

    /** Whether another id may still be answered. */
    boolean isAboutThisId() {
      return status == 400 || status == 404;
    }
  }

  private URI endpoint(Region region) {
    if (clients.endpoint() != null) {
      return clients.endpoint();
    }
    return URI.create(
        Stream.of(
                System.getProperty("aws.endpointUrl"),
                System.getenv("AWS_ENDPOINT_URL_IAM_TOOLBOX"),
                System.getenv("AWS_ENDPOINT_URL"))
            .filter(url -> url != null && !url.isBlank())
            .findFirst()
            .orElse(
                "https://iam-toolbox." + region + "." + PartitionMetadata.of(region).dnsSuffix()));
  }
}
