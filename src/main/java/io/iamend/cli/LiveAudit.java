package io.iamend.cli;

import io.iamend.audit.Auditor;
import io.iamend.audit.LastAccessed;
import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.aws.MemberAccess;
import io.iamend.policy.PrincipalArn;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import software.amazon.awssdk.core.exception.SdkException;

/** Feeds an audit from AWS, one account after another. A failure costs only its own account. */
record LiveAudit(
    Auditor auditor,
    AwsClients clients,
    String ownAccount,
    String memberRole,
    boolean withLastAccessed,
    Consumer<String> progress) {

  void read(Collection<String> accounts) {
    int number = 0;
    for (String account : accounts) {
      String label = "account %s (%d of %d): ".formatted(account, ++number, accounts.size());
      read(account, step -> progress.accept(label + step));
    }
  }

  private void read(String account, Consumer<String> steps) {
    boolean own = account.equals(ownAccount);
    try {
      var reader =
          new IamAuditReader(
              own ? clients : MemberAccess.enter(clients, account, memberRole), steps);
      List<PrincipalArn> principals = auditor.add(reader.details());
      auditor.addAccount(account);
      if (withLastAccessed) {
        readLastAccessed(account, reader, principals);
      }
    } catch (SdkException e) {
      String hint =
          own
              ? ""
              : ". The audit reads it as %s; --member-role names another role"
                  .formatted(MemberAccess.roleArn(clients, account, memberRole));
      steps.accept("could not be read");
      auditor.couldNotRead(account, AwsErrors.describe(e) + hint);
    }
  }

  private void readLastAccessed(
      String account, IamAuditReader reader, List<PrincipalArn> principals) {
    Map<PrincipalArn, LastAccessed> reports = new HashMap<>();
    String reason = "IAM did not finish their reports";
    try {
      reader.lastAccessed(principals, reports);
    } catch (SdkException e) {
      reason = AwsErrors.describe(e);
    }
    auditor.addLastAccessed(reports);
    if (reports.size() < principals.size()) {
      auditor.note(
          "What is unused is unknown for %d of the principals in %s: %s"
              .formatted(principals.size() - reports.size(), account, reason));
    }
  }
}
