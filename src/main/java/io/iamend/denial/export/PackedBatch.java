package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Log events as a CloudWatch Logs subscription hands them to Lambda or Kinesis. */
record PackedBatch(String base64) {
  private static final String GZIP_IN_BASE64 = "H4sI";

  static Optional<PackedBatch> in(JsonNode node) {
    return Stream.of(
            node.path("awslogs").path("data"), node.path("kinesis").path("data"), node.path("Data"))
        .map(JsonNode::asText)
        .filter(text -> text.startsWith(GZIP_IN_BASE64))
        .findFirst()
        .map(PackedBatch::new);
  }

  /**
   * The list of its log events.
   *
   * @throws InputException if it is damaged or too large
   */
  JsonNode logEvents() {
    JsonNode events = Json.parse(unpack()).path("logEvents");
    if (!events.isArray()) {
      throw new InputException("its packed data has no logEvents");
    }
    return events;
  }

  private String unpack() {
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(base64)))) {
      byte[] bytes = in.readNBytes(ExportLimits.RECORD_BYTES + 1);
      if (bytes.length <= ExportLimits.RECORD_BYTES) {
        return new String(bytes, UTF_8);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException("its packed data is cut or damaged", e);
    }
    throw new InputException("larger than " + ExportLimits.RECORD_MIB + " MiB once unpacked");
  }
}
