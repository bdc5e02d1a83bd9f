package io.iamend.denial.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.denial.Denial;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogLimitsTest {
  private static final String ERROR =
      "AccessDenied: User: arn:aws:iam::111122223333:user/ci is not authorized to perform: ec2:DescribeImages\n";

  private final List<Denial> denials = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  @Test
  void anOverlongLineIsNamedAndTheRestIsRead() throws IOException {
    long lines = read(new StringReader(ERROR + "x".repeat(Lines.LONGEST + 1) + "\r\n" + ERROR));

    assertThat(problems).containsExactly("line 2: longer than the limit of 1048576 characters");
    assertThat(denials).hasSize(2);
    assertThat(lines).isEqualTo(2);
  }

  @Test
  void binaryDataIsRefusedAtOnce() throws IOException {
    read(new StringReader("PK\u0003\u0004\u0014\u0000" + ERROR));

    assertThat(problems).singleElement().asString().contains("binary");
    assertThat(denials).isEmpty();
  }

  @Test
  void theNulsThatRotationLeavesAreSkipped() {
    assertThat(Logs.read("\u0000".repeat(50_000) + ERROR)).hasSize(1);
  }

  @Test
  void aWrappedErrorSurvivesTheEndOfAnOverlongEntry() {
    String filler = "x".repeat(99) + "\n";
    String wrapped = ERROR.replace(" is not", "\nis not").replace(": ec2", ":\nec2");
    for (int lines = EntryGatherer.LONGEST / 100 - 3;
        lines < EntryGatherer.LONGEST / 100 + 3;
        lines++) {
      assertThat(Logs.read(filler.repeat(lines) + "\n " + wrapped + " " + filler))
          .as("after %d lines", lines)
          .singleElement()
          .extracting(Denial::action)
          .isEqualTo("ec2:DescribeImages");
    }
  }

  @Test
  void whatPrecedesABrokenStreamIsStillReported() {
    Reader broken =
        new FilterReader(new StringReader(ERROR)) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            int read = super.read(buffer, offset, length);
            if (read < 0) {
              throw new IOException("cut short");
            }
            return read;
          }
        };

    assertThatThrownBy(() -> read(broken)).hasMessage("cut short");
    assertThat(denials).hasSize(1);
  }

  private long read(Reader text) throws IOException {
    return Logs.READER.read(text, denials::add, problems::add);
  }
}
