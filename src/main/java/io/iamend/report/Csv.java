package io.iamend.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.iamend.text.Internal;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** CSV in which every cell stays text when a spreadsheet opens it. */
@Internal
public final class Csv {
  private static final CsvMapper MAPPER = new CsvMapper();

  // A spreadsheet runs a cell that begins so, and some of them skip blanks first.
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[=+\\-@]");

  private Csv() {}

  /** One row, with its line ending. A cell that would be a formula gets a leading apostrophe. */
  public static String row(List<String> cells) {
    try {
      return MAPPER
          .writer(CsvSchema.emptySchema().withLineSeparator("\r\n"))
          .writeValueAsString(
              cells.stream().map(c -> FORMULA.matcher(c).lookingAt() ? "'" + c : c).toArray());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
