package io.iamend.cli;

import picocli.CommandLine.Command;

@Command(name = "deploy", description = "Deploys the stack with your configuration.")
final class DeployCommand {}
