package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrustMismatchesTest {
  private static final String PROVIDERS = "arn:aws:iam::111122223333:oidc-provider/";
  private static final String POD = "system:serviceaccount:dns:writer";
  private static final TrustRequest IRSA =
      new TrustRequest(null, PROVIDERS + "id.example.com/new", "sts.amazonaws.com", POD, null);
  private static final TrustRequest POD_IDENTITY =
      new TrustRequest(null, null, null, POD, "arn:aws:eks:us-east-1:111122223333:cluster/shop");
  private static final String EKS = "'Principal':{'Service':'pods.eks.amazonaws.com'}";
  private static final String BOTH = ",'Action':['sts:AssumeRole','sts:TagSession']";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "new | StringEquals | new:sub | SA:kube-system:writer | namespace is dns, and the trust policy names kube-system",
        "new | StringEquals | new:sub | SA:dns:reader | name is writer, and the trust policy names reader",
        "new | StringEquals | new:sub | SA:DNS:writer | differs in letter case",
        "new | StringEquals | new:sub | SA:a:b | subject is system:serviceaccount:dns:writer",
        "new | StringEquals | new:sub | SA:dns:* | it needs StringLike",
        "new | StringNotEquals | new:sub | SA:dns:writer | excludes",
        "new | StringEquals | new:aud | amazonaws.com | audience is sts.amazonaws.com, and the trust policy names amazonaws.com",
        "new | StringEquals | new:aud | SA:dns:writer | under the key :aud",
        "new | StringEquals | old:sub | SA:dns:writer | must be id.example.com/new:sub",
        "old | StringEquals | old:sub | SA:dns:writer | issuer is id.example.com/new, and the trust policy names id.example.com/old"
      })
  void eachDifferenceFromAnIrsaTokenIsNamed(
      String issuer, String operator, String key, String value, String difference) {
    assertThat(TrustMismatches.between(trust(irsa(issuer, operator, key, value)), IRSA))
        .singleElement()
        .asString()
        .contains(difference);
  }

  @Test
  void oneStatementThatFitsIsEnoughAndNeedsNoAudience() {
    TrustPolicy trust =
        trust(
            irsa("new", "StringEquals", "new:sub", "SA:a:b"),
            irsa("new", "StringLike", "new:sub", "SA:dns:*"));

    assertThat(TrustMismatches.between(trust, IRSA)).isEmpty();
    assertThat(trust.serviceAccounts()).map(Object::toString).containsExactly("a/b", "dns/*");
  }

  @Test
  void aRoleForTheOtherMechanismIsCalledThat() {
    assertThat(TrustMismatches.between(trust(EKS + BOTH), IRSA))
        .singleElement()
        .asString()
        .contains("set up for Pod Identity");
    assertThat(
            TrustMismatches.between(trust(irsa("new", "StringLike", "new:sub", "*")), POD_IDENTITY))
        .singleElement()
        .asString()
        .contains("set up for IRSA");
  }

  @Test
  void podIdentityNeedsBothActionsAndTheRightTags() {
    String otherCluster = ",'Condition':{'StringEquals':{'aws:RequestTag/eks-cluster-name':'old'}}";

    assertThat(TrustMismatches.between(trust(EKS + BOTH), POD_IDENTITY)).isEmpty();
    assertThat(TrustMismatches.between(trust(EKS + ",'Action':'sts:AssumeRole'"), POD_IDENTITY))
        .containsExactly("the trust policy does not allow pods.eks.amazonaws.com sts:TagSession");
    assertThat(TrustMismatches.between(trust(EKS + BOTH + otherCluster), POD_IDENTITY))
        .containsExactly("aws:RequestTag/eks-cluster-name is shop, and the trust policy names old");
  }

  private static String irsa(String issuer, String operator, String key, String value) {
    return "'Principal':{'Federated':'%sid.example.com/%s'},'Action':'sts:AssumeRoleWithWebIdentity','Condition':{'%s':{'id.example.com/%s':'%s'}}"
        .formatted(
            PROVIDERS, issuer, operator, key, value.replace("SA:", "system:serviceaccount:"));
  }

  private static TrustPolicy trust(String... statements) {
    String allows =
        "{'Effect':'Allow'," + String.join("},{'Effect':'Allow',", List.of(statements)) + "}";
    return TrustPolicy.parse(("{'Statement':[" + allows + "]}").replace('\'', '"'));
  }
}
