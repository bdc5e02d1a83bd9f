package io.iamend.lambda;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.text.InputException;

/** Converts between JSON and the types of the Lambda Java Events library. */
final class LambdaEvents {
  // Lambda writes "Records" and "eventSourceARN", where the types have records and eventSourceArn.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
          .build();

  private LambdaEvents() {}

  static <T> T read(JsonNode event, Class<T> type) {
    try {
      return MAPPER.treeToValue(event, type);
    } catch (JsonProcessingException e) {
      throw new InputException(
          "not a valid " + type.getSimpleName() + ": " + e.getOriginalMessage(), e);
    }
  }

  static ObjectNode write(Object response) {
    return MAPPER.valueToTree(response);
  }
}
