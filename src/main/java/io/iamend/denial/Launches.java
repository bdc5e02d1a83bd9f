package io.iamend.denial;

import io.iamend.policy.Arn;
import io.iamend.text.Internal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What launching an instance asks of the caller, beyond the action of the call itself. */
public final class Launches {
  public static final String RUN_INSTANCES = "ec2:RunInstances";
  public static final String PASS_ROLE = "iam:PassRole";
  public static final String PASSED_TO_SERVICE = "iam:PassedToService";
  @Internal public static final String TEMPLATE_REFUSAL = "not authorized to use launch template";

  private static final Set<String> PASSING_TO_EC2 =
      Set.of(
          RUN_INSTANCES,
          "ec2:CreateFleet",
          "ec2:AssociateIamInstanceProfile",
          "ec2:ReplaceIamInstanceProfileAssociation");

  private Launches() {}

  /** The service that a call passes a role to, if it is one that gives an instance its role. */
  public static @Nullable String passedTo(@Nullable String called, @Nullable String region) {
    if (called == null || !PASSING_TO_EC2.contains(called)) {
      return null;
    }
    boolean inChina = region != null && Arn.partitionOf(region).equals("aws-cn");
    return inChina ? "ec2.amazonaws.com.cn" : "ec2.amazonaws.com";
  }

  /**
   * Auto Scaling says this when it allowed the call, and the caller could not run the instances.
   */
  public static boolean isTemplateRefusal(String message) {
    return message.contains(TEMPLATE_REFUSAL);
  }
}
