package io.iamend.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.regions.Region;

/** An HTTP client that records requests and answers them from a script, with no socket. */
public final class ScriptedAws implements SdkHttpClient {
  /** A request as AWS would receive it. */
  public record Call(SdkHttpRequest http, String body) {
    Map<String, String> form() {
      return Arrays.stream(body.split("&"))
          .map(pair -> pair.split("=", 2))
          .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }
  }

  public final List<Call> calls = new ArrayList<>();
  private final Function<Call, String> script;

  /** An answer that starts with {@code <ErrorResponse>} is sent with status 403. */
  public ScriptedAws(Function<Call, String> script) {
    this.script = script;
  }

  public AwsClients clients() {
    var keys = StaticCredentialsProvider.create(AwsBasicCredentials.create("HUB", "s3cr3t"));
    return new AwsClients(Region.US_EAST_1, keys, this, URI.create("http://127.0.0.1:1"));
  }

  static String result(String action, String xml) {
    return "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>".formatted(action, xml);
  }

  static String error(String code) {
    return "<ErrorResponse><Error><Code>%s</Code><Message>No</Message></Error></ErrorResponse>"
        .formatted(code);
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        byte[] body = request.contentStreamProvider().orElseThrow().newStream().readAllBytes();
        var call = new Call(request.httpRequest(), new String(body, UTF_8));
        calls.add(call);
        String answer = script.apply(call);
        int status = answer.startsWith("<ErrorResponse>") ? 403 : 200;
        return HttpExecuteResponse.builder()
            .response(SdkHttpResponse.builder().statusCode(status).build())
            .responseBody(
                AbortableInputStream.create(new ByteArrayInputStream(answer.getBytes(UTF_8))))
            .build();
      }

      @Override
      public void abort() {}
    };
  }

  @Override
  public void close() {}
}
