package io.iamend.tight;

import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;

/** A tag that a tool puts on what it creates. */
enum OwnerTag {
  /** The only CAPA tag whose key is the same for every cluster, as IAM needs it to be. */
  CAPA_ROLE("sigs.k8s.io/cluster-api-provider-aws/role", "*"),
  CAPA_CLUSTER(
      "sigs.k8s.io/cluster-api-provider-aws/cluster/" + Variable.CLUSTER.placeholder(), "owned"),
  CLOUD_PROVIDER("kubernetes.io/cluster/" + Variable.CLUSTER.placeholder(), "owned"),
  KOPS("KubernetesCluster", Variable.CLUSTER.placeholder());

  private final String key;
  private final String value;

  OwnerTag(String key, String value) {
    this.key = key;
    this.value = value;
  }

  Condition onResource() {
    return test("aws:ResourceTag/");
  }

  Condition inRequest() {
    return test("aws:RequestTag/");
  }

  private Condition test(String prefix) {
    return Condition.of(value.equals("*") ? "StringLike" : "StringEquals", prefix + key, value);
  }
}
