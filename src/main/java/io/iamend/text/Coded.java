package io.iamend.text;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** An enum whose constants appear in output as stable codes: MISSING_ALLOW is missing-allow. */
public interface Coded {
  String name();

  default String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant with this code; {@code kind} names it in the error. */
  static <E extends Enum<E> & Coded> E parse(Class<E> type, String kind, String code) {
    List<E> constants = Arrays.asList(type.getEnumConstants());
    for (E constant : constants) {
      if (constant.code().equals(code)) {
        return constant;
      }
    }
    throw new InputException(
        Spelling.unknown(kind, code, constants.stream().map(constant -> constant.code()).toList()));
  }
}
