package io.iamend.denial.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.iamend.denial.Denial;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A reader with a fixed vocabulary, so that these tests do not change with the catalog. */
final class Logs {
  static final LogReader READER =
      new LogReader(
          List.of(
              "autoscaling:DescribeAutoScalingGroups",
              "ec2:CreateFleet",
              "ec2:CreateRoute",
              "ec2:CreateRouteTable",
              "ec2:CreateVolume",
              "ec2:DescribeImages",
              "ec2:DescribeInstances",
              "ec2:DescribeVpcAttribute",
              "elasticloadbalancing:SetSecurityGroups",
              "elasticloadbalancing:CreateRule",
              "events:PutRule",
              "s3:Get*",
              "s3:GetBucketLocation",
              "sqs:ListQueues"));

  private Logs() {}

  /** The denials in a text that must give no problem. */
  static List<Denial> read(String text) {
    List<Denial> denials = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    try {
      READER.read(new StringReader(text), denials::add, problems::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(problems).isEmpty();
    return denials;
  }
}
