package io.iamend.deployed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.iamend.sandbox.Processes;
import io.iamend.testing.Cli;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built CLI against a loopback server that fails in AWS's own words. */
class AwsFailuresIT {
  private final HttpServer aws;
  private final Map<String, String> environment = new HashMap<>();

  AwsFailuresIT() throws IOException {
    aws = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    aws.start();
    environment.put("AWS_ENDPOINT_URL", "http://127.0.0.1:" + aws.getAddress().getPort());
    environment.put("AWS_REGION", "us-east-1");
    environment.put("AWS_ACCESS_KEY_ID", "testing");
    environment.put("AWS_SECRET_ACCESS_KEY", "testing");
    environment.put("AWS_MAX_ATTEMPTS", "1");
    environment.put("IAMEND_STACK", "iamend");
  }

  @AfterEach
  void stop() {
    aws.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "AWS_REGION, set AWS_REGION",
    "AWS_ACCESS_KEY_ID, no usable AWS credentials",
    "IAMEND_STACK, use --stack"
  })
  void aMissingSettingComesWithItsFix(String unset, String fix) {
    environment.remove(unset);

    assertFailure(2, fix);
  }

  @ParameterizedTest
  @CsvSource({
    "403, AccessDenied, 1, the reason. Use credentials that allow it",
    "403, ExpiredToken, 2, Renew them",
    "400, Throttling, 2, Try again"
  })
  void anErrorOfAwsComesWithItsFix(int httpStatus, String code, int exitStatus, String fix) {
    byte[] body =
        "<ErrorResponse><Error><Code>%s</Code><Message>the reason</Message></Error></ErrorResponse>"
            .formatted(code)
            .getBytes(UTF_8);
    aws.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(httpStatus, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });

    assertFailure(exitStatus, fix);
  }

  @Test
  void withNoNameItAsksForTheStackThatDeployMakes() {
    environment.remove("IAMEND_STACK");
    List<String> requests = new CopyOnWriteArrayList<>();
    aws.createContext(
        "/",
        exchange -> {
          requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.close();
        });

    assertFailure(2, "cannot read the default stack");
    assertThat(requests).isNotEmpty().allMatch(body -> body.endsWith("StackName=iamend"));
  }

  @Test
  void aDroppedConnectionSaysWhatToCheck() {
    aws.createContext("/", exchange -> exchange.close());

    assertFailure(2, "cannot reach AWS in us-east-1");
  }

  private void assertFailure(int status, String fix) {
    Cli result = Processes.iamend(environment, "", "findings");

    assertThat(result.err()).contains(fix).hasLineCount(1);
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
  }
}
