package io.iamend.tight;

import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;

/** A tag that a tool puts on what it creates. */
record OwnerTag(String key, String value) {
  /** The only CAPA tag whose key is the same for every cluster, as IAM needs it to be. */
  static final OwnerTag CAPA_ROLE = new OwnerTag("sigs.k8s.io/cluster-api-provider-aws/role", "*");

  static final OwnerTag CAPA_CLUSTER = capaCluster(Variable.CLUSTER.placeholder());
  static final OwnerTag CLOUD_PROVIDER =
      new OwnerTag("kubernetes.io/cluster/" + Variable.CLUSTER.placeholder(), "owned");
  static final OwnerTag KOPS = new OwnerTag("KubernetesCluster", Variable.CLUSTER.placeholder());

  static OwnerTag capaCluster(String name) {
    return new OwnerTag("sigs.k8s.io/cluster-api-provider-aws/cluster/" + name, "owned");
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
