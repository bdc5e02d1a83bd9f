package io.iamend.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.aws.CommandSigner;
import io.iamend.aws.CommandVerifier;
import io.iamend.remediation.Command;
import java.util.List;
import java.util.function.Function;

/**
 * Takes the CLI's signed commands. It has no URL, and believes nothing but STS about the caller.
 */
public final class ApprovalHandler extends JsonHandler {
  public ApprovalHandler() {
    this(Wiring.fromEnvironment());
  }

  ApprovalHandler(Wiring wiring) {
    super(wiring, ApprovalHandler::assemble);
  }

  private static Function<String, JsonNode> assemble(Wiring wiring) {
    var verifier =
        new CommandVerifier(
            wiring.clients(),
            wiring.required("IAMEND_STACK_ID"),
            wiring.replayGuard(),
            wiring.clock(),
            wiring.operations());
    return payload -> verifier.answer(payload).toJson();
  }

  @Override
  List<String> rehearsals(Wiring offline) {
    String id = Priming.openCase(offline);
    var signer = new CommandSigner(offline.clients(), offline.required("IAMEND_STACK_ID"));
    return List.of(signer.sign(Command.revert(id)));
  }
}
