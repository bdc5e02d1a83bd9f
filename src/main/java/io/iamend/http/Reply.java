package io.iamend.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.net.http.HttpHeaders;
import java.util.Optional;

/** A service's answer. */
public record Reply(int status, HttpHeaders headers, String body) {
  public boolean succeeded() {
    return status / 100 == 2;
  }

  /** An empty object where the body is not JSON, as with a proxy's error page. */
  public JsonNode json() {
    try {
      return Json.parse(body);
    } catch (InputException e) {
      return Json.object();
    }
  }

  public Optional<Long> number(String header) {
    return headers.firstValue(header).filter(text -> text.matches("\\d{1,12}")).map(Long::valueOf);
  }
}
