package io.iamend.aws;

import io.iamend.text.InputException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.client.builder.SdkSyncClientBuilder;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.iam.IamClient;

/**
 * Builds SDK clients on the URL-connection HTTP client. Building one opens no connection and
 * fetches no credentials.
 *
 * @param endpoint replaces every service's address; null for the SDK's own conventions
 */
public record AwsClients(
    Region region, AwsCredentialsProvider credentials, SdkHttpClient http, @Nullable URI endpoint) {

  /** Region, credentials and endpoints by the SDK's conventions. */
  public static AwsClients fromEnvironment() {
    try {
      return in(new DefaultAwsRegionProviderChain().getRegion());
    } catch (SdkClientException e) {
      throw new InputException("no AWS region is set: set AWS_REGION, or a profile's region", e);
    }
  }

  public static AwsClients in(Region region) {
    return new AwsClients(region, DefaultCredentialsProvider.builder().build(), httpClient(), null);
  }

  /** For an emulator. */
  public static AwsClients at(URI endpoint, Region region, AwsCredentialsProvider credentials) {
    return new AwsClients(region, credentials, httpClient(), endpoint);
  }

  public AwsClients withCredentials(AwsCredentialsProvider other) {
    return new AwsClients(region, other, http, endpoint);
  }

  /** Finishes any service's builder: {@code clients.build(SqsClient.builder())}. */
  public <B extends AwsClientBuilder<B, C> & SdkSyncClientBuilder<B, C>, C> C build(B builder) {
    builder.region(region).credentialsProvider(credentials).httpClient(http);
    if (endpoint != null) {
      builder.endpointOverride(endpoint);
    }
    return builder.build();
  }

  public IamClient iam() {
    return build(IamClient.builder());
  }

  // The SDK would wait 30 seconds for an answer, which is half of a function's time.
  private static SdkHttpClient httpClient() {
    return UrlConnectionHttpClient.builder()
        .connectionTimeout(Duration.ofSeconds(3))
        .socketTimeout(Duration.ofSeconds(15))
        .build();
  }
}
