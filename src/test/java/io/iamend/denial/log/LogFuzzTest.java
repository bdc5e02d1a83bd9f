package io.iamend.denial.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.Denial;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** However a screen, a logger or a clipboard treats an error, it reads the same or as less. */
class LogFuzzTest {
  private static final long SEED = Long.getLong("seed", 20_250_301L);
  private static final int ROUNDS = 500;

  private static final PrincipalArn ROLE =
      PrincipalArn.of("arn:aws:iam::111122223333:role/masters.shop.example.com");
  private static final String RESOURCE =
      "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/net/shop/0123456789abcdef";
  private static final String REQUEST = "00000001-aaaa-4bbb-8ccc-dddddddddddd";

  private final Random random = new Random(SEED);

  private record Sample(String text, String action, Cause cause) {}

  @Test
  void wrappingAtAnyColumnChangesNothing() {
    for (Sample sample : samples()) {
      for (int width = 30; width < sample.text().length(); width++) {
        assertWhole(sample, hardWrap(sample.text(), width, "", ""));
        assertWhole(sample, hardWrap(sample.text(), width, "│ ", " │"));
        assertWhole(sample, hardWrap(quoted(sample.text()), width, "", ""));
      }
    }
  }

  @Test
  void wrappingBetweenWordsChangesNothing() {
    for (Sample sample : samples()) {
      for (int width = 30; width < sample.text().length(); width++) {
        for (String indent : List.of("", "    ")) {
          String lines =
              sample.text().replaceAll("(.{1," + width + "}|\\S+)(?: |$)", "$1\n" + indent);
          assertWhole(sample, lines);
        }
      }
    }
  }

  @Test
  void coloursAndLayersOfQuotingChangeNothing() {
    List<Sample> samples = samples();
    for (int round = 0; round < ROUNDS; round++) {
      Sample sample = pick(samples);
      var text = new StringBuilder();
      for (char c : sample.text().toCharArray()) {
        text.append(random.nextInt(40) == 0 ? "\u001b[" + random.nextInt(48) + "m" : "").append(c);
      }
      String layered = text.toString();
      for (int layers = random.nextInt(4); layers > 0; layers--) {
        layered = quoted(layered);
      }
      assertWhole(sample, layered);
    }
  }

  @Test
  void aCutErrorNeverGivesAnotherCallerResourceOrCause() {
    for (Sample sample : samples()) {
      String whole = quoted(sample.text());
      for (int length = 1; length < whole.length(); length++) {
        String text = whole.substring(0, length);
        List<Denial> denials = Logs.read(text);

        assertThat(denials).as(text).hasSizeLessThan(2);
        for (Denial denial : denials) {
          assertThat(denial.resource()).as(text).isIn(null, RESOURCE);
          assertThat(denial.cause())
              .as(text)
              .isIn(sample.cause(), Cause.UNSTATED, Cause.EXPLICIT_DENY);
          if (denial.caller() instanceof Caller.Iam iam) {
            assertThat(iam.arn()).as(text).isEqualTo(ROLE);
          }
        }
      }
    }
  }

  @Test
  void noJumbleOfFragmentsBreaksTheReader() {
    List<String> parts = new ArrayList<>();
    samples().forEach(sample -> parts.addAll(List.of(sample.text().split("(?<=[ :])", -1))));
    parts.addAll(
        List.of(
            "\n",
            "\r",
            "\\",
            "\\u00",
            "\"",
            "│",
            "|",
            "{",
            "}",
            "\u001b[",
            "\ud83d",
            "s3://",
            "$1",
            "\"allowed\":false,\"explicitDeny\":true",
            "{\"log\":\"",
            "2025-13-45T99:00:00Z ",
            "(403) when calling the ",
            "WebIdentityErr",
            " is not authorized to perform: ",
            "err=<"));
    for (int round = 0; round < 10 * ROUNDS; round++) {
      String text =
          random.ints(random.nextInt(60), 0, parts.size()).mapToObj(parts::get).collect(joining());

      assertThatCode(() -> Logs.read(text))
          .as("seed %d: %s", SEED, text)
          .doesNotThrowAnyException();
    }
  }

  private static List<Sample> samples() {
    List<Sample> samples = new ArrayList<>();
    for (String action :
        List.of("elasticloadbalancing:SetSecurityGroups", "elasticloadbalancing:SetSubnets")) {
      String stated =
          "AccessDenied: User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com"
              + "/i-0123456789abcdef0 is not authorized to perform: %s on resource: %s"
                  .formatted(action, RESOURCE);
      String klog = "E0301 09:00:01.000001       1 a.go:1] failed to update \"web\": ";
      String v1 = " status code: 403, request id: " + REQUEST;
      String v2 =
          "operation error Elastic Load Balancing v2: ModifyListener, https response error"
              + " StatusCode: 403, RequestID: %s, api error ".formatted(REQUEST);
      String missing = " because no identity-based policy allows the " + action + " action";
      String scp = " with an explicit deny in a service control policy";
      samples.add(new Sample(klog + stated + v1, action, Cause.UNSTATED));
      samples.add(new Sample(klog + stated + missing + v1, action, Cause.MISSING_ALLOW));
      samples.add(new Sample(v2 + stated + scp, action, Cause.SCP));
    }
    return samples;
  }

  private static void assertWhole(Sample sample, String text) {
    String about = "seed " + SEED + ":\n" + text;
    List<Denial> denials = Logs.read(text);

    assertThat(denials).as(about).hasSize(1);
    Denial denial = denials.get(0);
    assertThat(denial.caller())
        .as(about)
        .isInstanceOfSatisfying(
            Caller.Iam.class, iam -> assertThat(iam.arn()).as(about).isEqualTo(ROLE));
    assertThat(denial.action()).as(about).isEqualTo(sample.action());
    assertThat(denial.resource()).as(about).isEqualTo(RESOURCE);
    assertThat(denial.cause()).as(about).isEqualTo(sample.cause());
  }

  private static String hardWrap(String text, int width, String left, String right) {
    var lines = new StringBuilder();
    for (int at = 0; at < text.length(); at += width) {
      String line = text.substring(at, Math.min(text.length(), at + width));
      String padding = right.isEmpty() ? "" : " ".repeat(width - line.length());
      lines.append(left).append(line).append(padding).append(right).append('\n');
    }
    return lines.toString();
  }

  private static String quoted(String text) {
    return Json.compact(
        Json.object()
            .put("level", "error")
            .put("error", text.replace(" status code", "\n\tstatus code")));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
