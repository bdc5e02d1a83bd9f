package io.iamend.explain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.report.Report;
import io.iamend.report.Terminal;
import io.iamend.text.Json;
import io.iamend.triage.FindingJson;
import io.iamend.triage.IncidentJson;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;

/** The report's public JSON form. Scripts rely on it: add fields, never rename. */
public final class ReportJson {
  private ReportJson() {}

  /** Writes one finding at a time, so that thousands fit in a small heap. */
  public static void write(Report report, long duplicates, PrintWriter out) {
    out.print("{\n  \"findings\": ");
    writeEach(report.entries(), entry -> FindingJson.write(entry.finding()), out);
    out.print(",\n  \"incidents\": ");
    writeEach(report.incidents(), IncidentJson::write, out);
    ObjectNode summary =
        Json.object()
            .put("records", report.summary().records())
            .put("denials", report.summary().denials())
            .put("unreadable", report.summary().unreadable());
    out.print(",\n  \"summary\": " + indented(Json.pretty(summary), "  "));
    out.print(",\n  \"duplicates\": " + duplicates);
    out.print(",\n  \"problems\": " + indented(Json.pretty(Json.array(report.problems())), "  "));
    out.print("\n}\n");
  }

  private static <T> void writeEach(List<T> items, Function<T, ObjectNode> json, PrintWriter out) {
    String separator = "[\n    ";
    for (T item : items) {
      out.print(separator + indented(Json.pretty(json.apply(item)), "    "));
      separator = ",\n    ";
    }
    out.print(items.isEmpty() ? "[]" : "\n  ]");
  }

  /** JSON lets C1 controls and bidirectional marks stand raw, where a terminal would obey them. */
  private static String indented(String json, String margin) {
    return Terminal.lines(json).replace("\n", "\n" + margin);
  }
}
