package io.iamend.denial.export;

import static io.iamend.testing.TrailRecords.denied;
import static io.iamend.testing.TrailRecords.gzip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Caller;
import io.iamend.denial.Denial;
import io.iamend.testing.Collected;
import io.iamend.testing.TrailRecords;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Exports as people pack and save them give the clean result, or a message that names the cause.
 */
class OrdinaryExportsTest {
  private static final String CONSOLE =
      "User name;AWS access key;Event time;Event source;Event name;Error code;Recipient Account Id\n"
          + "ci;AKIAEXAMPLE;%s;ec2.amazonaws.com;DescribeVpcs;AccessDenied;%s\n";
  private static final String TIME = "2026-03-02T09:14:07Z";

  private final Map<String, byte[]> files =
      new TreeMap<>(
          Map.of(
              "./logs/a.json.gz", gzip(denied("1").toString().getBytes(UTF_8)),
              "logs/b.json", denied("2").toString().getBytes(UTF_8),
              "logs/._b.json", new byte[] {0, 5, 22, 7, 0, 2, 0, 1, 3},
              "CloudTrail-Digest/c.json", "{".getBytes(UTF_8)));

  @Test
  void anArchiveGivesWhatItsFilesGive() throws IOException {
    for (byte[] archive : List.of(tar(files), gzip(tar(files)), zip(files))) {
      Collected result = read(archive);

      assertThat(result.problems).isEmpty();
      assertThat(result.denials)
          .extracting(one -> one.occurrence().eventId())
          .containsExactly("1", "2");
    }
  }

  @Test
  void damageInAnArchiveIsPlacedInItsFile() throws IOException {
    files.put("logs/broken.json", "{\"Records\":[{\"eventVersion\":".getBytes(UTF_8));

    Collected result = read(zip(files));

    assertThat(result.denials).hasSize(2);
    assertThat(result.problems).singleElement().asString().startsWith("in/logs/broken.json: ");
  }

  @Test
  void aCutArchiveIsNotTakenForWhole() throws IOException {
    byte[] tar = tar(Map.of("a.json", denied("1").toString().getBytes(UTF_8)));
    byte[] zip = zip(Map.of("a.json", denied("1").toString().getBytes(UTF_8)));

    assertThat(read(Arrays.copyOf(tar, 700)).problems).isNotEmpty();
    assertThat(read(Arrays.copyOf(zip, 200)).problems).isNotEmpty();
  }

  @Test
  void whatCannotBeUnpackedIsNamed() throws IOException {
    byte[] nested = zip(Map.of("b.zip", zip(Map.of("c.zip", zip(files)))));

    assertThat(read(zip(Map.of("[Content_Types].xml", new byte[1]))).problems)
        .containsExactly("in: a spreadsheet or an office document; save it as CSV");
    assertThat(read(nested).problems).singleElement().asString().contains("inside 2 others");
    assertThat(read("\u00fd7zXZ abc".getBytes(ISO_8859_1)).problems)
        .singleElement()
        .asString()
        .contains("unpack it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Event time,Event source,Error code\\n1,ec2.amazonaws.com,AccessDenied | no event name column",
        "Event time,Event name,Error code\\n1,DescribeVpcs,AccessDenied | no event source column",
        "ci,ec2.amazonaws.com,DescribeVpcs,AccessDenied | no header row",
        "[{\"eventName\": \"DescribeVpcs\", \"errorCode\": \"AccessDenied\"}] | no eventSource",
        "Events:\\n- CloudTrailEvent: 'cut | not valid YAML at line 2"
      })
  void anExportThatCannotTellTheCallSaysWhy(String text, String cause) {
    Collected result = read(text.replace("\\n", "\n").getBytes(UTF_8));

    assertThat(result.problems).singleElement().asString().contains(cause);
  }

  @Test
  void anErrorMessageStandsInForTheEventsName() {
    String csv = "eventtime,errorcode,errormessage\n%s,ACCESSDENIED,%s";

    Collected result =
        read(csv.formatted(TIME, TrailRecords.missingAllow("ec2:DescribeVpcs")).getBytes(UTF_8));

    assertThat(result.problems).isEmpty();
    assertThat(result.denials).extracting(Denial::action).containsExactly("ec2:DescribeVpcs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "11122223333 | 011122223333",
        "111,122,223,333 | 111122223333",
        "111122223333.00 | 111122223333",
        "1111-2222-3333 | 111122223333",
        "1,11122223333E+11 | 111122223333"
      })
  void anAccountThatASpreadsheetKeptWholeIsRestored(String cell, String account) {
    Collected result = read(CONSOLE.formatted(TIME, cell).getBytes(UTF_8));

    assertThat(result.problems).isEmpty();
    assertThat(((Caller.Iam) result.denials.get(0).caller()).arn().account()).isEqualTo(account);
  }

  @Test
  void aRoundedAccountOrAnAmbiguousTimeIsNamed() {
    Collected rounded = read(CONSOLE.formatted(TIME, "1.11122E+11").getBytes(UTF_8));
    Collected dated = read(CONSOLE.formatted("3/2/2026 9:14", "111122223333").getBytes(UTF_8));

    assertThat(rounded.problems).singleElement().asString().contains("line 2", "rounded");
    assertThat(dated.problems).singleElement().asString().contains("line 2", "3/2/2026 9:14");
    assertThat(dated.denials).hasSize(1);
  }

  private static Collected read(byte[] bytes) {
    return Collected.from(
        List.of(new Source("in", bytes.length, () -> new ByteArrayInputStream(bytes))));
  }

  private static byte[] tar(Map<String, byte[]> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new TarArchiveOutputStream(bytes)) {
      for (var file : files.entrySet()) {
        var entry = new TarArchiveEntry(file.getKey());
        entry.setSize(file.getValue().length);
        out.putArchiveEntry(entry);
        out.write(file.getValue());
        out.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(Map<String, byte[]> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZipOutputStream(bytes)) {
      for (var file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
