package io.iamend.policy;

import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** IAM's condition operators. An operator or a value that it cannot read gives an unknown. */
final class ConditionEvaluator {
  private static final String ALL = "ForAllValues:";
  private static final String ANY = "ForAnyValue:";
  private static final String IF_EXISTS = "IfExists";

  // Only literals may reach InetAddress, which would look a name up.
  private static final Pattern IP_LITERAL =
      Pattern.compile(
          "((25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(?!$)|$)){4}|\\p{XDigit}*:[\\p{XDigit}:.]+");

  private ConditionEvaluator() {}

  static Truth evaluate(Condition condition, RequestContext context) {
    Optional<List<String>> known = context.lookup(condition.key());
    if (known.isEmpty()) {
      return Truth.UNKNOWN;
    }
    List<String> actual = known.get();
    boolean forAll = condition.operator().startsWith(ALL);
    boolean forAny = condition.operator().startsWith(ANY);
    String operator = condition.operator().replace(ALL, "").replace(ANY, "").replace(IF_EXISTS, "");
    if (operator.equals("Null")) {
      String absent = String.valueOf(actual.isEmpty());
      return Truth.of(condition.values().stream().anyMatch(absent::equalsIgnoreCase));
    }
    boolean negated = operator.contains("Not");
    if (actual.isEmpty()) {
      // ForAnyValue finds no value to test, so IfExists never comes into it.
      return Truth.of(!forAny && (condition.operator().endsWith(IF_EXISTS) || forAll || negated));
    }
    boolean everyValue = forAll || (negated && !forAny);
    Truth result = Truth.of(everyValue);
    for (String value : actual) {
      Truth matched = Truth.NO;
      for (String expected : condition.values()) {
        matched = matched.or(test(operator.replace("Not", ""), expected, value, context));
      }
      Truth passed = negated ? matched.not() : matched;
      result = everyValue ? result.and(passed) : result.or(passed);
    }
    return result;
  }

  private static Truth test(
      String operator, String expected, String actual, RequestContext context) {
    try {
      return switch (operator) {
        case "StringEquals", "BinaryEquals" ->
            PolicyVariables.compare(expected, actual, context, false, String::equals);
        case "StringEqualsIgnoreCase", "Bool" ->
            PolicyVariables.compare(expected, actual, context, false, String::equalsIgnoreCase);
        case "StringLike" -> PolicyVariables.like(expected, actual, context);
        case "ArnLike", "ArnEquals" -> PolicyVariables.arnLike(expected, actual, context);
        case "IpAddress" -> Truth.of(inNetwork(expected, actual));
        default -> ordered(operator, expected, actual);
      };
    } catch (NumberFormatException | DateTimeParseException | UnknownHostException e) {
      return Truth.UNKNOWN;
    }
  }

  private static Truth ordered(String operator, String expected, String actual) {
    int order;
    if (operator.startsWith("Numeric")) {
      order = new BigDecimal(actual).compareTo(new BigDecimal(expected));
    } else if (operator.startsWith("Date")) {
      order = instant(actual).compareTo(instant(expected));
    } else {
      return Truth.UNKNOWN;
    }
    return switch (operator.replace("Numeric", "").replace("Date", "")) {
      case "Equals" -> Truth.of(order == 0);
      case "LessThan" -> Truth.of(order < 0);
      case "LessThanEquals" -> Truth.of(order <= 0);
      case "GreaterThan" -> Truth.of(order > 0);
      case "GreaterThanEquals" -> Truth.of(order >= 0);
      default -> Truth.UNKNOWN;
    };
  }

  private static Instant instant(String text) {
    if (text.matches("\\d{5,12}")) {
      return Instant.ofEpochSecond(Long.parseLong(text));
    }
    return text.contains("T")
        ? OffsetDateTime.parse(text).toInstant()
        : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  private static boolean inNetwork(String cidr, String address) throws UnknownHostException {
    String[] parts = cidr.split("/", 2);
    byte[] network = bytes(parts[0]);
    byte[] host = bytes(address);
    int width = network.length * Byte.SIZE;
    int prefix = parts.length == 2 ? Math.min(Integer.parseInt(parts[1]), width) : width;
    if (network.length != host.length) {
      return false;
    }
    for (int bit = 0; bit < prefix; bit++) {
      if (((network[bit / 8] ^ host[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
        return false;
      }
    }
    return true;
  }

  private static byte[] bytes(String address) throws UnknownHostException {
    if (!IP_LITERAL.matcher(address).matches()) {
      throw new UnknownHostException(address);
    }
    return InetAddress.getByName(address.contains(":") ? "[" + address + "]" : address)
        .getAddress();
  }
}
