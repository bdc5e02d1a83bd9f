package io.iamend.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.remediation.HistoryLine;
import io.iamend.report.Csv;
import io.iamend.text.Json;
import java.io.PrintWriter;
import java.util.List;

/** The audit history as CSV, with the fields of its JSON form as columns. */
final class HistoryTable {
  private static final List<String> COLUMNS =
      List.of(
          "at",
          "subject",
          "sequence",
          "kind",
          "state",
          "code",
          "actor",
          "principal",
          "action",
          "account",
          "cluster",
          "detail",
          "patchHash",
          "patch");

  private HistoryTable() {}

  static void printCsv(List<HistoryLine> lines, PrintWriter out) {
    out.print(Csv.row(COLUMNS));
    for (HistoryLine line : lines) {
      JsonNode json = line.toJson();
      out.print(Csv.row(COLUMNS.stream().map(json::path).map(HistoryTable::cell).toList()));
    }
  }

  private static String cell(JsonNode value) {
    return value.isContainerNode() ? Json.compact(value) : value.asText("");
  }
}
