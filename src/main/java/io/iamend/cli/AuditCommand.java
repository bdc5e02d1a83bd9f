package io.iamend.cli;

import picocli.CommandLine.Command;

@Command(name = "audit", description = "Reports what the fleet's principals hold and lack.")
final class AuditCommand {}
