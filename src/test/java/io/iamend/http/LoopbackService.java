package io.iamend.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.iamend.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;

/** A stand-in for a web API, on loopback, that can be made to fail. */
public abstract class LoopbackService implements AutoCloseable {
  public record Request(String method, URI uri, Headers headers, String body) {
    public String path() {
      return uri.getPath();
    }

    public JsonNode json() {
      return Json.parse(body);
    }
  }

  public record Response(int status, Map<String, String> headers, String body) {
    public static Response of(int status, Object body) {
      return new Response(status, Map.of(), body.toString());
    }
  }

  static {
    // Without it, each answer waits some 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile Function<Request, Response> interceptor = request -> null;
  private volatile Predicate<Request> answerLost = request -> false;

  protected LoopbackService() {
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.start();
  }

  protected abstract Response answer(Request request);

  public String origin() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public List<Request> requests() {
    return requests;
  }

  /** Answers in the service's place; null lets a request through. */
  public void intercept(Function<Request, Response> interceptor) {
    this.interceptor = interceptor;
  }

  /** These requests take effect, and their caller sees a gateway's error. */
  public void loseAnswers(Predicate<Request> lost) {
    this.answerLost = lost;
  }

  public void goDown() {
    intercept(request -> Response.of(503, "<html>Service Unavailable</html>"));
  }

  public void recover() {
    intercept(request -> null);
    loseAnswers(request -> false);
  }

  private synchronized void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      var request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      requests.add(request);
      Response response = interceptor.apply(request);
      if (response == null) {
        response = answer(request);
      }
      if (answerLost.test(request)) {
        response = Response.of(502, "Bad Gateway");
      }
      response.headers().forEach(exchange.getResponseHeaders()::add);
      byte[] body = response.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
