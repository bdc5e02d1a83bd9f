package io.iamend.cli;

import picocli.CommandLine.Command;

@Command(name = "incidents", description = "Lists a deployed stack's open incidents.")
final class IncidentsCommand {}
