package io.iamend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.audit.Audit;
import io.iamend.audit.AuditedPrincipal;
import io.iamend.audit.Auditor;
import io.iamend.audit.LastAccessed.Evidence;
import io.iamend.audit.LastAccessed.Unused;
import io.iamend.aws.ScriptedAws;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LiveAuditTest {
  private static final String OWN = "111122223333";
  private static final String OTHER = "444455556666";
  private static final String POLICY = "arn:aws:iam::" + OWN + ":policy/nodes";
  private static final String DOCUMENT =
      """
      {"Statement":[{"Effect":"Allow","Resource":"*","Action":
      ["ec2:Describe*","ec2:CreateTags","sqs:ReceiveMessage","iam:PassRole"]}]}
      """
          .replace("\n", "");

  private final List<String> progress = new ArrayList<>();
  private int polls;
  private boolean throttled;

  @Test
  void readsEveryPageWaitsForReportsAndNamesTheAccountThatItCannotRead() {
    Audit audit = audit(this::lastAccessed, OWN, OTHER);

    assertThat(throttled).isTrue();
    assertThat(audit.accounts()).containsExactly(OWN);
    assertThat(audit.unreadable())
        .singleElement()
        .satisfies(
            one -> {
              assertThat(one.subject()).isEqualTo(OTHER);
              assertThat(one.reason()).contains("AccessDenied", "role/iamend/iamend-doctor");
            });
    AuditedPrincipal nodes = audit.principals().get(0);
    // The policy came on a later page than its role.
    assertThat(nodes.excess()).anyMatch(one -> one.action().equals("sqs:ReceiveMessage"));
    assertThat(nodes.unused())
        .containsExactly(
            new Unused("ec2:DescribeVpcs", Evidence.ACTION),
            new Unused("sqs:ReceiveMessage", Evidence.SERVICE));
    assertThat(audit.notes()).anyMatch(note -> note.contains("400 days"));
    assertThat(progress).anyMatch(line -> line.contains("(1 of 2): read page 2"));
  }

  @Test
  void withoutLastAccessedDataNothingIsCalledUnused() {
    throttled = true;
    Audit audit = audit(request -> error("AccessDenied"), OWN);

    assertThat(audit.unreadable()).isEmpty();
    assertThat(audit.principals().get(0).unused()).isNull();
    assertThat(audit.notes()).anyMatch(note -> note.contains("unknown for 1 of the principals"));
  }

  private Audit audit(UnaryOperator<String> otherCalls, String... accounts) {
    var aws =
        new ScriptedAws(
            call -> {
              if (call.body().contains("Action=AssumeRole")) {
                return error("AccessDenied");
              }
              return call.body().contains("Action=GetAccountAuthorizationDetails")
                  ? details(call.body())
                  : otherCalls.apply(call.body());
            });
    var auditor = new Auditor(Configuration.empty(BundledCatalog.load()), List.of());
    new LiveAudit(auditor, aws.clients(), OWN, "iamend/iamend-doctor", true, progress::add)
        .read(List.of(accounts));
    return auditor.finish(null, Instant.EPOCH);
  }

  private String details(String request) {
    if (!request.contains("Marker=2")) {
      return result(
          "GetAccountAuthorizationDetails",
          """
          <IsTruncated>true</IsTruncated><Marker>2</Marker>
          <RoleDetailList><member><Arn>arn:aws:iam::%s:role/nodes.prod.example.com</Arn>
          <AttachedManagedPolicies><member><PolicyName>nodes</PolicyName><PolicyArn>%s</PolicyArn>
          </member></AttachedManagedPolicies></member></RoleDetailList>
          """
              .formatted(OWN, POLICY));
    }
    if (!throttled) {
      throttled = true;
      return error("Throttling");
    }
    return result(
        "GetAccountAuthorizationDetails",
        """
        <IsTruncated>false</IsTruncated><Policies><member><Arn>%s</Arn><PolicyVersionList><member>
        <IsDefaultVersion>true</IsDefaultVersion><Document>%s</Document>
        </member></PolicyVersionList></member></Policies>
        """
            .formatted(POLICY, URLEncoder.encode(DOCUMENT, UTF_8)));
  }

  private String lastAccessed(String request) {
    if (request.contains("Action=Generate")) {
      assertThat(request).contains("Granularity=ACTION_LEVEL");
      return result("GenerateServiceLastAccessedDetails", "<JobId>job</JobId>");
    }
    String body =
        switch (++polls) {
          case 1 -> "<JobStatus>IN_PROGRESS</JobStatus>";
          case 2 ->
              """
              <JobStatus>COMPLETED</JobStatus><IsTruncated>true</IsTruncated><Marker>more</Marker>
              <ServicesLastAccessed><member><ServiceNamespace>ec2</ServiceNamespace>
              <LastAuthenticated>2026-01-01T00:00:00Z</LastAuthenticated><TrackedActionsLastAccessed>
              <member><ActionName>DescribeVpcs</ActionName></member>
              <member><ActionName>DeleteVpc</ActionName></member>
              <member><ActionName>CreateTags</ActionName>
              <LastAccessedTime>2026-01-01T00:00:00Z</LastAccessedTime></member>
              </TrackedActionsLastAccessed></member></ServicesLastAccessed>
              """;
          default ->
              """
              <JobStatus>COMPLETED</JobStatus><ServicesLastAccessed>
              <member><ServiceNamespace>sqs</ServiceNamespace></member>
              <member><ServiceNamespace>iam</ServiceNamespace></member></ServicesLastAccessed>
              """;
        };
    return result("GetServiceLastAccessedDetails", body);
  }

  private static String result(String action, String xml) {
    return "<%1$sResponse><%1$sResult>%2$s</%1$sResult></%1$sResponse>".formatted(action, xml);
  }

  private static String error(String code) {
    return "<ErrorResponse><Error><Code>" + code + "</Code></Error></ErrorResponse>";
  }
}
