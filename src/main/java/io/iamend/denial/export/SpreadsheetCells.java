package io.iamend.denial.export;

import io.iamend.text.InputException;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what a spreadsheet does to an account id, where no digit was lost. */
final class SpreadsheetCells {
  private static final int ACCOUNT_DIGITS = 12;

  /** A number with separators or decimals, or text that was guarded as ="…" or '…. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?:=\"|')?(\\d{1,12}|\\d{1,4}(?:[-,.' \u00a0\u202f]\\d{3,4}){2,3})(?:[.,]00?)?\"?");

  private static final Pattern SCIENTIFIC =
      Pattern.compile("\\d[.,]\\d{0,20}[Ee]\\+?(?:09|9|10|11)");

  private SpreadsheetCells() {}

  /**
   * The twelve digits, with any leading zeros put back. Text that is no number, such as a blanked
   * out id, is unchanged.
   *
   * @throws InputException if the spreadsheet rounded it
   */
  static String account(String cell) {
    Matcher plain = PLAIN.matcher(cell);
    if (plain.matches()) {
      return padded(plain.group(1).replaceAll("\\D", ""), cell);
    }
    if (!SCIENTIFIC.matcher(cell).matches()) {
      return cell;
    }
    var number = new BigDecimal(cell.replace(',', '.'));
    if (number.scale() < 0) {
      throw new InputException(
          "a spreadsheet has rounded the account id to "
              + cell
              + "; use the file as it was downloaded, or import that column as text");
    }
    return padded(number.toBigInteger().toString(), cell);
  }

  private static String padded(String digits, String cell) {
    return digits.length() > ACCOUNT_DIGITS
        ? cell
        : "0".repeat(ACCOUNT_DIGITS - digits.length()) + digits;
  }
}
