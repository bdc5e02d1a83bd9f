package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection with no address and no socket, whose one request is answered in memory. */
final class OfflineConnection extends HttpURLConnection {
  /** Makes the body of the answer. */
  interface Service {
    String answer(@Nullable String target, String body);
  }

  private final Service service;
  private final ByteArrayOutputStream request = new ByteArrayOutputStream();

  OfflineConnection(Service service) {
    super(null);
    this.service = service;
  }

  @Override
  public OutputStream getOutputStream() {
    return request;
  }

  @Override
  public InputStream getInputStream() {
    String body = service.answer(getRequestProperty("X-Amz-Target"), request.toString(UTF_8));
    return new ByteArrayInputStream(body.getBytes(UTF_8));
  }

  @Override
  public int getResponseCode() {
    return HTTP_OK;
  }

  @Override
  public Map<String, List<String>> getHeaderFields() {
    return Map.of("x-amzn-RequestId", List.of("priming"));
  }

  @Override
  public boolean usingProxy() {
    return false;
  }

  @Override
  public void connect() {
    // There is nothing to open.
  }

  @Override
  public void disconnect() {
    // There is nothing to close.
  }
}
