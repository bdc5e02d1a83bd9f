package io.iamend.denial.export;

import static io.iamend.testing.TrailRecords.allowed;
import static io.iamend.testing.TrailRecords.denied;
import static io.iamend.testing.TrailRecords.gzip;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.iamend.denial.Caller;
import io.iamend.denial.Callers;
import io.iamend.denial.CloudTrailRecords;
import io.iamend.denial.Denial;
import io.iamend.testing.Collected;
import io.iamend.testing.TrailRecords;
import io.iamend.text.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SourceReaderTest {
  private static final List<JsonNode> RECORDS = List.of(allowed("0"), denied("1"), allowed("2"));
  private static final Map<String, String> FORMS = forms();

  private static Map<String, String> forms() {
    Map<String, String> forms = new LinkedHashMap<>();
    String list = each(",", JsonNode::toString);
    forms.put("Records", "{\"Records\":[" + list + "]}");
    forms.put(
        "pretty Records",
        Json.pretty(Json.parse("{\"a\":1,\"Records\":[" + list + "],\"z\":{\"b\":[]}}")));
    forms.put("array", "[" + list + "]");
    forms.put(
        "lookup-events as YAML",
        "# Å\nEvents:\r" + each("\n", r -> "- CloudTrailEvent: " + quoted(r)));
    forms.put("YAML stream", "- Events:\n" + each("\n", r -> "  - CloudTrailEvent: " + quoted(r)));
    forms.put("YAML list", each("\n", r -> "- '" + r + "'"));
    forms.put("JSON Lines", each("\n", JsonNode::toString));
    forms.put("pretty stream", each("\n", Json::pretty));
    forms.put("EventBridge", each("\n", r -> "{\"version\":\"0\",\"detail\":" + r + "}"));
    forms.put(
        "lookup-events",
        "{\"Events\": ["
            + each(",", r -> "{\"EventId\":\"x\",\"CloudTrailEvent\":" + quoted(r) + "}")
            + "],\"NextToken\":\"t\"}");
    forms.put("lookup-events --query", "[" + each(",\n", SourceReaderTest::quoted) + "]");
    forms.put(
        "filter-log-events",
        "{\"events\":["
            + each(",", r -> "{\"message\":" + quoted(r) + "}")
            + "],\"searchedLogStreams\":[{\"a\":1}]}");
    forms.put(
        "subscription",
        "{\"messageType\":\"DATA_MESSAGE\",\"logEvents\":["
            + each(",", r -> "{\"message\":" + quoted(r) + "}")
            + "]}");
    String packed = packed(forms.get("subscription"));
    forms.put("subscription to Lambda", Json.pretty(Json.parse(toLambda(packed))));
    forms.put(
        "subscription through Kinesis", "{\"Records\":[{\"kinesis\":{\"data\":" + packed + "}}]}");
    forms.put("get-records", "{\"Records\":[{\"Data\":" + packed + "}],\"MillisBehindLatest\":0}");
    forms.put(
        "Insights",
        "{\"results\":["
            + each(
                ",",
                r ->
                    "[{\"field\":\"@ptr\",\"value\":\"p\"},{\"field\":\"@message\",\"value\":"
                        + quoted(r)
                        + "}]")
            + "],\"status\":\"Complete\"}");
    forms.put(
        "Insights download",
        "[" + each(",", r -> "{\"@timestamp\":\"t\",\"@message\":" + r + "}") + "]");
    forms.put(
        "SQS",
        "{\"Messages\":["
            + each(",", r -> "{\"Body\":" + quoted(Json.object().set("detail", r)) + "}")
            + "]}");
    forms.put("logs tail", each("\n", r -> "2026-03-02T09:14:07 stream_1 " + r));
    forms.put(
        "Insights CSV", "@timestamp,@message\n" + each("\n", r -> "2026," + cell(r.toString())));
    forms.put("Athena", athena(","));
    forms.put("fenced CSV", "```csv\n" + athena(",") + "\n```");
    forms.put("fenced lines", "```json\n" + each("\n", JsonNode::toString) + "\n```");
    forms.put("Athena through a spreadsheet", "sep=;\nDenials\n\n" + athena(";") + "\n;;;\n");
    return forms;
  }

  private static String athena(String separator) {
    String identity =
        "{type=AssumedRole, arn=%s, invokedby=null, sessioncontext={attributes={mfaauthenticated=false}, sessionissuer={type=Role, principalid=AROAEXAMPLE, arn=%s}, ec2roledelivery=null, webidfederationdata=null}}"
            .formatted(TrailRecords.SESSION, TrailRecords.ROLE);
    List<String> columns =
        List.of(
            "eventTime",
            "eventSource",
            "eventName",
            "awsRegion",
            "errorCode",
            "errorMessage",
            "eventID",
            "recipientAccountId");
    return ("useridentity" + separator + String.join(separator, columns)).toLowerCase(Locale.ROOT)
        + "\n"
        + each(
            "\n",
            r ->
                cell(identity)
                    + separator
                    + columns.stream()
                        .map(c -> cell(r.path(c).asText()))
                        .collect(joining(separator)));
  }

  private static String each(String separator, Function<JsonNode, String> form) {
    return RECORDS.stream().map(form).collect(joining(separator));
  }

  private static String quoted(JsonNode record) {
    return TextNode.valueOf(record.toString()).toString();
  }

  private static String packed(String text) {
    return '"' + Base64.getEncoder().encodeToString(gzip(text.getBytes(UTF_8))) + '"';
  }

  private static String toLambda(String packed) {
    return "{\"awslogs\":{\"data\":" + packed + "}}";
  }

  private static String cell(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  private static Collected read(String text) {
    return read(text.getBytes(UTF_8));
  }

  private static Collected read(byte[] bytes) {
    return Collected.from(
        List.of(new Source("in", bytes.length, () -> new ByteArrayInputStream(bytes))));
  }

  static Stream<String> formNames() {
    return FORMS.keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("formNames")
  void everyFormInEveryEncodingGivesTheSameDenial(String form) {
    String text = FORMS.get(form);
    String windows = "\ufeff" + text.replace("\n", "\r\n") + "\r\n";
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            windows.getBytes(UTF_8),
            windows.getBytes(UTF_16LE),
            windows.getBytes(UTF_16BE),
            gzip(text.getBytes(UTF_8)),
            gzip(gzip(windows.getBytes(UTF_16LE))))) {
      Collected result = read(bytes);

      assertThat(result.problems).isEmpty();
      assertThat(result.denials).containsExactly(CloudTrailRecords.read(denied("1")).orElseThrow());
      assertThat(result.records).isEqualTo(3);
    }
  }

  @Test
  void theConsolesCsvNamesAUserButNeverARole() {
    Collected result =
        read(
            """
            User name,AWS access key,Event time,Event source,Event name,AWS region,Error code,Resources,Event ID,Recipient Account Id
            ci,AKIAEXAMPLE,2026-03-02T09:14:07Z,s3.amazonaws.com,HeadBucket,us-east-1,AccessDenied,"[{""resourceName"":""arn:aws:s3:::b""}]",1,111122223333
            nodes.a.b,ASIAEXAMPLE,2026-03-02T09:14:07Z,ec2.amazonaws.com,DescribeVpcs,us-east-1,Client.UnauthorizedOperation,[],2,111122223333
            """);

    assertThat(((Caller.Iam) result.denials.get(0).caller()).arn())
        .hasToString("arn:aws:iam::111122223333:user/ci");
    assertThat(result.denials.get(0).resource()).isEqualTo("arn:aws:s3:::b");
    assertThat(result.denials.get(1).caller()).isEqualTo(new Caller.Unnamed(null));
  }

  @Test
  void aStrayQuoteCostsOneRow() {
    String[] lines = athena(",").split("\n");
    Collected result = read(String.join("\n", lines[0], "\"cut,short", lines[2], lines[3]));

    assertThat(result.problems).containsExactly("in: line 2: a quote is misplaced or never closed");
    assertThat(result.records).isEqualTo(2);
  }

  @Test
  void logsGoToTheLogReaderWhateverTheyStartWith() {
    String message = TrailRecords.missingAllow("ec2:DescribeVpcs");
    for (String log :
        List.of(
            "[pod/a] " + message,
            "{\"msg\":\"" + message,
            "{\"events\":[{\"message\":\"" + message + "\"}]}")) {
      Collected result = read(log);

      assertThat(result.problems).isEmpty();
      assertThat(result.denials)
          .singleElement()
          .satisfies(d -> assertThat(d.action()).isEqualTo("ec2:DescribeVpcs"));
    }
  }

  @Test
  void aRecordCutAnywhereIsNamedOnceAndItsNeighboursSurvive() {
    String victim = allowed("x").toString();
    for (int cut = 1; cut < victim.length(); cut++) {
      Collected lines =
          read(denied("1") + "\n" + victim.substring(0, cut) + "\n" + denied("2") + "\n");

      assertThat(lines.eventIds()).as("cut at %d", cut).containsExactly("1", "2");
      assertThat(lines.problems)
          .as("cut at %d", cut)
          .singleElement()
          .asString()
          .startsWith("in: line 2, record 2");
    }
  }

  @Test
  void damageInsideAOneLineFileCostsOneRecord() {
    String broken = allowed("x").toString().replace("\"eventName\":", "\"eventName\" ");
    Collected result =
        read(
            "{\"Records\":["
                + denied("1")
                + ","
                + broken
                + ","
                + denied("2")
                + ",42,{\"a\":1},"
                + denied("3")
                + "]}");

    assertThat(result.eventIds()).containsExactly("1", "2", "3");
    assertThat(result.problems).hasSize(3);
  }

  @Test
  void eachLineOfRubbishIsNamedEvenTheFirst() {
    Collected result = read("oops\n" + denied("1") + "\nagain\n" + denied("2"));

    assertThat(result.eventIds()).containsExactly("1", "2");
    assertThat(result.problems).hasSize(2).last().asString().startsWith("in: line 3");
  }

  @Test
  void aFileThatEndsBetweenRecordsIsNotTakenForWhole() {
    assertThat(read("{\"Records\":[" + denied("1") + ",").problems)
        .singleElement()
        .asString()
        .contains("ends early");
  }

  @Test
  void aLoneRecordBrokenByHandIsStillExplained() {
    Collected result = read(Json.pretty(denied("1")).replace("\"111122223333\"", "xxx"));

    assertThat(result.problems).hasSize(1);
    assertThat(result.denials)
        .singleElement()
        .satisfies(d -> assertThat(d.action()).isEqualTo("ec2:DescribeVpcs"));
  }

  @Test
  void refusesRecordsPastTheLimitsAndReadsOn() {
    String huge = allowed("x").put("pad", "a".repeat(ExportLimits.RECORD_BYTES)).toString();
    String deep = "{\"eventVersion\":" + "[".repeat(100_000) + "]".repeat(100_000) + "}";
    Collected result =
        read(String.join("\n", denied("1").toString(), huge, deep, denied("2").toString()));

    assertThat(result.eventIds()).containsExactly("1", "2");
    assertThat(result.problems).hasSize(2);
    assertThat(result.problems.get(0)).contains("line 2", "larger than 4 MiB");
    assertThat(result.problems.get(1)).contains("line 3", "nested more than 200");
  }

  @Test
  void namesABadBatchOrABadEventInOneAndReadsOn() {
    String cut = packed(FORMS.get("subscription")).substring(0, 201) + '"';
    String oneBad = "{\"logEvents\":[{\"message\":\"{\\\"eventVersion\\\":\"},{\"message\":%s}]}";
    Collected result =
        read(
            Stream.of(
                    cut,
                    packed(" ".repeat(ExportLimits.RECORD_BYTES + 1)),
                    packed("{}"),
                    packed(oneBad.formatted(quoted(denied("1")))))
                .map(SourceReaderTest::toLambda)
                .collect(joining("\n")));

    assertThat(result.eventIds()).containsExactly("1");
    assertThat(result.problems)
        .satisfiesExactly(
            first -> assertThat(first).contains("line 1", "cut or damaged"),
            second -> assertThat(second).contains("line 2", "larger than 4 MiB once unpacked"),
            third -> assertThat(third).contains("line 3", "no logEvents"),
            fourth -> assertThat(fourth).contains("record 4"));
  }

  @Test
  void refusesDeepNestingThatHoldsNoRecord() {
    for (String deep :
        List.of(
            "[".repeat(100_000),
            "[".repeat(100_000) + "]".repeat(100_000),
            "{\"a\":".repeat(1_000) + 1 + "}".repeat(1_000))) {
      assertThat(read(deep).problems).singleElement().asString().contains("nested more than");
    }
  }

  @Test
  void aTableWithoutAnIdentityTakesTheCallerFromTheMessage() {
    String row =
        "ec2.amazonaws.com,DescribeVpcs,AccessDenied,"
            + TrailRecords.missingAllow("ec2:DescribeVpcs");

    assertThat(read("eventsource,eventname,errorcode,errormessage\n" + row).denials)
        .singleElement()
        .extracting(Denial::caller)
        .isEqualTo(Callers.fromArn(TrailRecords.SESSION));
  }

  @Test
  void readsAcrossWindowsAndGzipMembersAndKeepsWhatPrecedesACut() throws IOException {
    var members = new ByteArrayOutputStream();
    String file =
        IntStream.range(0, 2_000)
            .mapToObj(i -> denied("" + i).toString())
            .collect(joining(",", "{\"Records\":[", "]}"));
    members.write(gzip(file.getBytes(UTF_8)));
    members.write(gzip(file.getBytes(UTF_8)));
    byte[] bytes = members.toByteArray();

    Collected piped =
        Collected.from(
            List.of(new Source("in", Source.UNKNOWN_SIZE, () -> new ByteArrayInputStream(bytes))));
    Collected cut = read(Arrays.copyOf(bytes, bytes.length * 3 / 4));

    assertThat(piped.denials).hasSize(4_000);
    assertThat(piped.problems).isEmpty();
    assertThat(cut.denials).hasSizeBetween(2_500, 3_500);
    assertThat(cut.problems).singleElement().asString().endsWith("the gzip data ends early");
  }

  @Test
  void walksATreeWithoutDigestsOrHiddenFiles(@TempDir Path root) throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("CloudTrail/a")).resolve("no-extension"),
        FORMS.get("Records"));
    Files.writeString(
        Files.createDirectories(root.resolve("CloudTrail-Digest")).resolve("d.json"),
        "{\"Records\":[");
    Files.writeString(
        root.resolve("renamed-digest.json"), "{\"digestStartTime\":\"t\",\"logFiles\":[]}");
    Files.writeString(root.resolve(".DS_Store"), "\1\2\3\4\5\6\1\2");
    Files.writeString(root.resolve("archive.zip"), "PK\3\4");
    Files.createSymbolicLink(root.resolve("loop"), root);

    Collected result = Collected.from(LocalSources.under(root, new Collected()));

    assertThat(result.records).isEqualTo(3);
    assertThat(result.problems)
        .singleElement()
        .asString()
        .contains("archive.zip: the archive is cut short");
  }

  @Test
  void rubbishIsAQuietLogUnlessItsNamePromisesJson() {
    byte[] rubbish = "{not json".getBytes(UTF_8);
    Collected result =
        Collected.from(
            Stream.of("a.log", "b.json.gz")
                .map(
                    name ->
                        new Source(name, rubbish.length, () -> new ByteArrayInputStream(rubbish)))
                .toList());

    assertThat(result.problems).containsExactly("b.json.gz: byte 1: not valid JSON");
  }

  @Test
  void noDamageToAnyFormEscapesAsAnException() {
    List<String> texts = List.copyOf(FORMS.values());
    for (long seed = 0; seed < 3_000; seed++) {
      var random = new Random(seed);
      byte[] bytes = Mutations.of(texts.get(random.nextInt(texts.size())), random);

      assertThatCode(() -> read(bytes)).as("seed %d", seed).doesNotThrowAnyException();
    }
  }
}
