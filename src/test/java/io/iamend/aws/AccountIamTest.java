package io.iamend.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iamend.policy.IamRecord;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.PrincipalArn;
import io.iamend.remediation.Fence;
import io.iamend.remediation.RefusedException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

class AccountIamTest {
  private static final String MEMBER = "444455556666";
  private static final PrincipalArn USER = PrincipalArn.of("arn:aws:iam::" + MEMBER + ":user/capa");
  private static final String POLICY =
      "{\"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"s3:Get*\", \"Resource\": \"arn:aws:s3:::a+b c\"}]}";

  private final Map<String, String> errors = new HashMap<>();
  private final ScriptedAws aws = new ScriptedAws(this::answer);
  private final AccountIam iam =
      new AccountIam(
          aws.clients(), new Fence("111122223333", Set.of(MEMBER), false, List.of(), null));

  @Test
  void aUsersRecordHasEveryPageItsGroupsAndItsBoundaryDecoded() {
    IamRecord record = iam.read(USER).orElseThrow();

    assertThat(record.arn().path()).isEqualTo("/team/");
    assertThat(record.policies().identity())
        .extracting(policy -> policy.origin() + " " + policy.name())
        .containsExactly(
            "INLINE first", "INLINE second", "ATTACHED managed", "GROUP shared", "GROUP managed");
    assertThat(record.policies().identity())
        .allMatch(p -> p.document().equals(PolicyJson.parse(POLICY)));
    assertThat(record.policies().boundary().arn()).endsWith("policy/ceiling");
  }

  @Test
  void aMemberIsReadAsItsReaderAndWrittenAsItsWriter() {
    iam.read(USER);
    iam.put(USER, "iamend-1", PolicyJson.parse(POLICY));

    assertThat(signerOf("GetUser")).contains("Credential=iamend-reader/");
    assertThat(signerOf("PutUserPolicy")).contains("Credential=iamend-writer/");
    assertThat(aws.calls.stream().map(call -> call.form().get("RoleArn")).filter(Objects::nonNull))
        .containsExactly(
            "arn:aws:iam::444455556666:role/iamend/iamend-reader",
            "arn:aws:iam::444455556666:role/iamend/iamend-writer");
  }

  @Test
  void aNamesakeInAnotherAccountIsNotThePrincipal() {
    assertThat(iam.read(PrincipalArn.of("arn:aws:iam::111122223333:user/capa"))).isEmpty();
  }

  @Test
  void anUnlistedAccountAndAForeignPolicyAreRefusedWithNoCall() {
    assertThatThrownBy(() -> iam.read(PrincipalArn.of("arn:aws:iam::777788889999:user/capa")))
        .isInstanceOf(RefusedException.class);
    assertThatThrownBy(() -> iam.delete(USER, "kops")).isInstanceOf(IllegalArgumentException.class);
    assertThat(aws.calls).isEmpty();
  }

  @Test
  void aRefusalIsFinalAnUnknownErrorIsNotAndAMissingPolicyIsDeleted() {
    errors.put("PutUserPolicy", "LimitExceeded");
    assertThatThrownBy(() -> iam.put(USER, "iamend-1", PolicyJson.parse(POLICY)))
        .isInstanceOf(RefusedException.class);

    errors.put("DeleteUserPolicy", "ConcurrentModification");
    assertThatThrownBy(() -> iam.delete(USER, "iamend-1")).isInstanceOf(AwsServiceException.class);

    errors.put("DeleteUserPolicy", "NoSuchEntity");
    iam.delete(USER, "iamend-1");
  }

  @Test
  void aMemberWithoutItsRoleIsARefusal() {
    errors.put("AssumeRole", "AccessDenied");

    assertThatThrownBy(() -> iam.read(USER)).isInstanceOf(RefusedException.class);
  }

  private String signerOf(String action) {
    return aws.calls.stream()
        .filter(call -> call.form().get("Action").equals(action))
        .flatMap(call -> call.http().firstMatchingHeader("Authorization").stream())
        .findFirst()
        .orElseThrow();
  }

  private String answer(ScriptedAws.Call call) {
    Map<String, String> form = call.form();
    String action = form.get("Action");
    if (errors.containsKey(action)) {
      return ScriptedAws.error(errors.get(action));
    }
    String encoded = URLEncoder.encode(POLICY, UTF_8).replace("+", "%20");
    return ScriptedAws.result(
        action,
        switch (action) {
          case "AssumeRole" ->
              """
              <Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
              <SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>"""
                  .formatted(PrincipalArn.of(form.get("RoleArn")).name());
          case "GetUser" ->
              """
              <User><Arn>arn:aws:iam::444455556666:user/team/capa</Arn><UserName>capa</UserName>
              <UserId>AIDA1</UserId><PermissionsBoundary><PermissionsBoundaryArn>arn:aws:iam::\
              444455556666:policy/ceiling</PermissionsBoundaryArn></PermissionsBoundary></User>""";
          case "ListUserPolicies" ->
              form.containsKey("Marker")
                  ? "<PolicyNames><member>second</member></PolicyNames>"
                  : "<PolicyNames><member>first</member></PolicyNames>"
                      + "<IsTruncated>true</IsTruncated><Marker>2</Marker>";
          case "ListGroupsForUser" -> "<Groups><member><GroupName>g</GroupName></member></Groups>";
          case "ListGroupPolicies" -> "<PolicyNames><member>shared</member></PolicyNames>";
          case "ListAttachedUserPolicies", "ListAttachedGroupPolicies" ->
              "<AttachedPolicies><member><PolicyName>managed</PolicyName>"
                  + "<PolicyArn>arn:aws:iam::aws:policy/managed</PolicyArn></member></AttachedPolicies>";
          case "GetPolicy" -> "<Policy><DefaultVersionId>v3</DefaultVersionId></Policy>";
          case "GetPolicyVersion" ->
              "<PolicyVersion><Document>" + encoded + "</Document></PolicyVersion>";
          default -> "<PolicyDocument>" + encoded + "</PolicyDocument>";
        });
  }
}
