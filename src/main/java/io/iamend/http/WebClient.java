package io.iamend.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.http.ServiceException.Kind;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends JSON to one service. Errors name the service and never the address, which for a webhook is
 * the secret.
 */
public final class WebClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_BAN = Duration.ofHours(1);
  private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "localhost", "[::1]");

  private final String service;
  private final InstantSource clock;
  private final Function<Reply, Optional<Duration>> rateLimit;
  private final Map<String, Instant> limitedUntil = new ConcurrentHashMap<>();

  /** {@code rateLimit} tells how long a reply asks the caller to wait. */
  public WebClient(
      String service, InstantSource clock, Function<Reply, Optional<Duration>> rateLimit) {
    this.service = service;
    this.clock = clock;
    this.rateLimit = rateLimit;
  }

  /** The address, if a secret may be sent to it: by TLS, or to this machine. */
  public static URI address(String name, String text) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException e) {
      throw new InputException(name + " is not a URL");
    }
    boolean local = "http".equals(uri.getScheme()) && isLoopback(uri);
    if (uri.getHost() == null || !(local || "https".equals(uri.getScheme()))) {
      throw new InputException(name + " must be an https URL");
    }
    return uri;
  }

  public static boolean isLoopback(URI uri) {
    return uri.getHost() != null && LOOPBACK.contains(uri.getHost());
  }

  /**
   * Waits out one short rate limit. After a longer one, this call fails, and so does every later
   * one until the limit ends, without being sent. The caller tries again later.
   */
  public Reply send(String method, URI uri, Map<String, String> headers, @Nullable JsonNode body) {
    Instant until = limitedUntil.getOrDefault(uri.getAuthority(), Instant.MIN);
    if (clock.instant().isBefore(until)) {
      throw limited(until);
    }
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).header("User-Agent", "iamend");
    headers.forEach(request::header);
    if (body == null) {
      request.method(method, BodyPublishers.noBody());
    } else {
      request
          .header("Content-Type", "application/json; charset=utf-8")
          .method(method, BodyPublishers.ofString(Json.compact(body)));
    }
    try {
      return withinRateLimit(request.build());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServiceException(Kind.ANSWER_LOST, "the call to " + service + " was interrupted");
    }
  }

  private Reply withinRateLimit(HttpRequest request) throws InterruptedException {
    Reply reply = exchange(request);
    Optional<Duration> wait = rateLimit.apply(reply);
    if (wait.isPresent() && wait.get().compareTo(LONGEST_PAUSE) <= 0) {
      Thread.sleep(Math.max(0, wait.get().toMillis()));
      reply = exchange(request);
      wait = rateLimit.apply(reply);
    }
    if (wait.isEmpty()) {
      return reply;
    }
    Instant until =
        clock.instant().plus(wait.get().compareTo(LONGEST_BAN) < 0 ? wait.get() : LONGEST_BAN);
    limitedUntil.put(request.uri().getAuthority(), until);
    throw limited(until);
  }

  private Reply exchange(HttpRequest request) throws InterruptedException {
    // A request's own timeout ends with the headers; this one covers the body too.
    var pending = Jdk.CLIENT.sendAsync(request, BodyHandlers.ofString());
    try {
      var response = pending.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      return new Reply(response.statusCode(), response.headers(), response.body());
    } catch (TimeoutException e) {
      pending.cancel(true);
      throw new ServiceException(
          Kind.ANSWER_LOST, service + " did not answer in " + TIMEOUT.toSeconds() + " s");
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      boolean unsent =
          cause instanceof ConnectException
              || cause instanceof HttpConnectTimeoutException
              || cause instanceof SSLHandshakeException;
      throw new ServiceException(
          unsent ? Kind.TEMPORARY : Kind.ANSWER_LOST,
          service + " could not be reached: " + cause.getClass().getSimpleName());
    }
  }

  private ServiceException limited(Instant until) {
    return new ServiceException(service + "'s rate limit holds until " + until);
  }

  /** Built at first use, so a function that calls no such service does not pay for it. */
  private static final class Jdk {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            // Connecting times out first, so an unsent request is not taken for a lost answer.
            .connectTimeout(TIMEOUT.minusSeconds(1))
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
  }
}
