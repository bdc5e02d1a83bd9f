package io.iamend.denial.export;

import static io.iamend.testing.TrailRecords.allowed;
import static io.iamend.testing.TrailRecords.denied;
import static io.iamend.testing.TrailRecords.missingAllow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.export.RecordScanner.Outcome;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecordScannerTest {
  private static final String FLEET = "{\"a\":[{\"Code\":\"UnauthorizedOperation\"}]}";
  private static final List<String> SAMPLES =
      List.of(
          allowed("1").toString(),
          Json.pretty(denied("1")),
          Json.object().set("detail", denied("1")).toString(),
          Json.object().set("detail", allowed("1")).toString(),
          allowed("1").put("errorCode", "Throttling").toString(),
          allowed("1")
              .put("errorCode", "InvalidParameter")
              .put("errorMessage", missingAllow("kms:Decrypt"))
              .toString(),
          allowed("1").set("responseElements", Json.parse(FLEET)).toString(),
          allowed("1").put("responseElements", FLEET).toString(),
          denied("1").toString().replace("errorCode", "error\\u0043ode"),
          "{\"a\":[-0.5e+10,1E2,0,true,false,null,{},[],\"\\u00e9\\n\\\\\"]}");

  @Test
  void agreesWithJacksonOnSyntaxAndNeverPassesOverADenial() {
    var words = new WordAtATimeSearch();
    var scanner = new RecordScanner(words);
    var met = EnumSet.noneOf(Outcome.class);
    for (long seed = 0; seed < 30_000; seed++) {
      var random = new Random(seed);
      byte[] bytes = Mutations.of(SAMPLES.get(random.nextInt(SAMPLES.size())), random);
      byte[] padded = Arrays.copyOf(bytes, bytes.length + 16);
      String text = new String(bytes, UTF_8);
      words.load(padded, bytes.length);

      Outcome outcome = scanner.scan(padded, 0);

      met.add(outcome);
      boolean valid =
          outcome != Outcome.MALFORMED && Ascii.skipSpace(padded, scanner.end()) == bytes.length;
      assertThat(valid).as("seed %d: %s", seed, text).isEqualTo(isJson(text));
      if (valid && outcome == Outcome.OTHER_RECORD) {
        assertThat(CloudTrailRecords.read(Json.parse(text))).as("seed %d", seed).isEmpty();
      }
    }
    assertThat(met).contains(Outcome.OTHER_RECORD, Outcome.CANDIDATE, Outcome.MALFORMED);
  }

  private static boolean isJson(String text) {
    try {
      return !Json.parse(text).isMissingNode();
    } catch (InputException e) {
      return false;
    }
  }
}
