package io.iamend.trail;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.iamend.aws.AwsClients;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;

/** A server for the real SDK to call, for the operations and faults that the emulator lacks. */
final class LoopbackAws implements AutoCloseable {
  record Call(String path, String query, String body) {
    /** The parameters in the query string or the form. */
    Map<String, String> parameters() {
      Map<String, String> parameters = new HashMap<>();
      for (String pair : (query + "&" + body).split("&", -1)) {
        String[] parts = pair.split("=", 2);
        parameters.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
      }
      return parameters;
    }
  }

  record Reply(int status, byte[] body) {
    Reply(int status, String body) {
      this(status, body.getBytes(UTF_8));
    }
  }

  final List<Call> calls = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  LoopbackAws(Function<Call, Reply> service) throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          URI uri = exchange.getRequestURI();
          var call =
              new Call(
                  uri.getPath(),
                  Objects.toString(uri.getRawQuery(), ""),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          calls.add(call);
          Reply reply = service.apply(call);
          exchange.sendResponseHeaders(reply.status(), reply.body().length);
          exchange.getResponseBody().write(reply.body());
          exchange.close();
        });
    server.start();
  }

  AwsClients clients() {
    return AwsClients.at(
        URI.create("http://127.0.0.1:" + server.getAddress().getPort()),
        Region.US_EAST_1,
        StaticCredentialsProvider.create(AwsBasicCredentials.create("testing", "testing")));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
