package io.iamend.sandbox;

import io.iamend.aws.IamReader;
import io.iamend.policy.Evaluator;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.policy.Request;
import io.iamend.policy.RequestContext;
import io.iamend.policy.Statement;
import io.iamend.policy.Truth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Judges recorded calls as AWS would. The emulators ignore conditions, so a missing permission
 * would otherwise show only in production.
 */
public final class CallAudit implements Authorizations.Surroundings {
  private final ResolvedTemplate template;
  private final Sandbox sandbox;
  private final Map<String, Optional<IamRecord>> principals = new HashMap<>();

  /** Judges by the template's roles; the emulator tells a target's path, tags and boundary. */
  public CallAudit(Sandbox sandbox) {
    this.sandbox = sandbox;
    template = sandbox.template();
  }

  /** One line for each part of the call that is not certainly allowed. */
  public List<String> refusalsOf(RecordedCall call) {
    List<Statement> statements = statementsOf(call.role());
    return new Authorizations(call, this)
        .requests().stream()
            .filter(request -> Evaluator.allows(statements, request) != Truth.YES)
            .map(request -> call.function() + ": " + request)
            .toList();
  }

  @Override
  public String partitionKey(String table) {
    return template.partitionKey(table);
  }

  @Override
  public Request about(
      String action, String account, String kind, String name, RequestContext context) {
    String arn = "arn:aws:iam::" + account + ":" + kind + "/" + name;
    Optional<IamRecord> known = read(arn);
    if (known.isEmpty()) {
      return new Request(action, arn, context);
    }
    RequestContext keys = context;
    for (var tag : known.get().tags().entrySet()) {
      keys = keys.with("aws:ResourceTag/" + tag.getKey(), tag.getValue());
    }
    var boundary = known.get().policies().boundary();
    if (boundary != null) {
      keys = keys.with("iam:PermissionsBoundary", boundary.arn());
    }
    return new Request(action, known.get().arn().toString(), keys);
  }

  private List<Statement> statementsOf(String role) {
    return template.hasRole(role)
        ? template.statementsOf(role)
        : read(role)
            .orElseThrow(() -> new AssertionError("a function acted as the unknown role " + role))
            .policies()
            .statements();
  }

  private Optional<IamRecord> read(String arn) {
    PrincipalArn principal = PrincipalArn.of(arn);
    return principals.computeIfAbsent(
        arn, key -> new IamReader(sandbox.clientsIn(principal.account()).iam()).read(principal));
  }
}
