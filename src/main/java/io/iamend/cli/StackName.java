package io.iamend.cli;

import io.iamend.text.InputException;
import picocli.CommandLine.Option;

/** The {@code --stack} option of the install commands, which work before IAMEND_STACK is set. */
final class StackName {
  static final String DEFAULT = "iamend";

  @Option(
      names = "--stack",
      paramLabel = "NAME",
      defaultValue = "${env:IAMEND_STACK:-}",
      description = "The CloudFormation stack (default: IAMEND_STACK, or else iamend).")
  private String name = "";

  String get() {
    return name.isBlank() ? DEFAULT : name;
  }

  /** The name is part of IAM paths and of the trail's name, so it is shorter than AWS allows. */
  String forDeployment() {
    if (!get().matches("[A-Za-z][A-Za-z0-9-]{0,63}")) {
      throw new InputException(
          "\"%s\" cannot name a stack; expected up to 64 letters, digits and dashes, a letter first"
              .formatted(get()));
    }
    return get();
  }
}
