package io.iamend.tight;

import io.iamend.catalog.Variable;
import io.iamend.policy.Condition;
import java.util.List;

/** Forms for passing roles and for creating service-linked ones. */
final class Roles {
  static final String ARN = "arn:{{partition}}:iam::*:role";

  private Roles() {}

  static Condition passedToEc2(Limits limits) {
    boolean china = limits.bindings().get(Variable.PARTITION).filter("aws-cn"::equals).isPresent();
    return china
        ? Condition.of(
            "StringEquals", "iam:PassedToService", "ec2.amazonaws.com", "ec2.amazonaws.com.cn")
        : Condition.of("StringEquals", "iam:PassedToService", "ec2.amazonaws.com");
  }

  static TightForm serviceLinked(String service) {
    return TightForm.on(
        List.of(ARN + "/aws-service-role/" + service + "/*"),
        Condition.of("StringEquals", "iam:AWSServiceName", service));
  }
}
