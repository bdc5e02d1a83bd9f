package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DescribeLimitsRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeLimitsResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

class CanaryHandlerTest {
  @Test
  void beingDeniedIsItsSuccess() throws IOException {
    assertThat(runWhereAwsAnswers("AccessDeniedException")).isEqualTo("{\"denied\":true}");
  }

  @Test
  void anyOtherOutcomeFails() {
    assertThatThrownBy(() -> runWhereAwsAnswers(null)).hasMessageContaining("was allowed");
    assertThatThrownBy(() -> runWhereAwsAnswers("ThrottlingException"))
        .isInstanceOf(DynamoDbException.class);
  }

  private static String runWhereAwsAnswers(@Nullable String errorCode) throws IOException {
    var dynamo =
        new DynamoDbClient() {
          @Override
          public DescribeLimitsResponse describeLimits(DescribeLimitsRequest request) {
            if (errorCode == null) {
              return DescribeLimitsResponse.builder().build();
            }
            var details = AwsErrorDetails.builder().errorCode(errorCode).build();
            throw DynamoDbException.builder().awsErrorDetails(details).build();
          }

          @Override
          public String serviceName() {
            return SERVICE_NAME;
          }

          @Override
          public void close() {}
        };
    var output = new ByteArrayOutputStream();
    new CanaryHandler(dynamo).handleRequest(InputStream.nullInputStream(), output, null);
    return output.toString(UTF_8);
  }
}
