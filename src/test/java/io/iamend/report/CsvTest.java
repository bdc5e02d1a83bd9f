package io.iamend.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CsvTest {
  @Test
  void aCellThatASpreadsheetWouldRunStaysText() {
    assertThat(
            Csv.row(List.of("=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "a=b")).replace("\"", ""))
        .isEqualTo("'=1+1,'+1,'-1,'@SUM(A1),' =1,'\t1,a=b\r\n");
  }

  @Test
  void commasQuotesAndLineBreaksStayInsideTheirCell() {
    assertThat(Csv.row(List.of("a,b", "say \"x\"", "one\ntwo", "")))
        .isEqualTo("\"a,b\",\"say \"\"x\"\"\",\"one\ntwo\",\r\n");
  }
}
