package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import io.iamend.aws.AwsClients;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Makes one harmless read that its role, which holds nothing, must be denied. */
public final class CanaryHandler implements RequestStreamHandler {
  private final DynamoDbClient dynamo;

  public CanaryHandler() {
    this(AwsClients.fromEnvironment().build(DynamoDbClient.builder()));
  }

  CanaryHandler(DynamoDbClient dynamo) {
    this.dynamo = dynamo;
  }

  @Override
  public void handleRequest(InputStream input, OutputStream output, @Nullable Context context)
      throws IOException {
    try {
      dynamo.describeLimits();
    } catch (AwsServiceException e) {
      if (!String.valueOf(e.awsErrorDetails().errorCode()).startsWith("AccessDenied")) {
        throw e;
      }
      output.write("{\"denied\":true}".getBytes(UTF_8));
      return;
    }
    throw new IllegalStateException("the canary's call was allowed; its role must hold no policy");
  }
}
