package io.iamend.cli;

import io.iamend.text.InputException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --stack} option, which every command that works on a stack shares. */
final class StackName {
  static final String DEFAULT = "iamend";

  @Option(
      names = "--stack",
      paramLabel = "NAME",
      description = "The CloudFormation stack (default: IAMEND_STACK, or else iamend).")
  private @Nullable String option;

  /**
   * An empty option is usually a script's unset variable, so it must not change the default stack.
   */
  void check() {
    if (option != null && option.isBlank()) {
      throw new InputException("no stack is named: use --stack NAME, or leave the option out");
    }
  }

  /** Empty where the default stands in. */
  Optional<String> named() {
    return Optional.ofNullable(option)
        .or(() -> Optional.ofNullable(System.getenv("IAMEND_STACK")))
        .filter(name -> !name.isBlank());
  }

  String get() {
    return named().orElse(DEFAULT);
  }

  /** The name is part of IAM paths and of the trail's name, so it is shorter than AWS allows. */
  String forDeployment() {
    check();
    if (!get().matches("[A-Za-z][A-Za-z0-9-]{0,63}")) {
      throw new InputException(
          "\"%s\" cannot name a stack; expected up to 64 letters, digits and dashes, a letter first"
              .formatted(get()));
    }
    return get();
  }
}
