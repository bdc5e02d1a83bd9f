title: Karpenter
description: The role of Karpenter's controller
repository: aws/karpenter-provider-aws
oldest: 0.5.0
kopsProfile: kops/karpenter
serviceAccounts: ["kube-system:karpenter", "karpenter:karpenter", "karpenter:*-karpenter", "karpenter:karpenter-*"]
policyNames: ["KarpenterController*Policy-{{cluster}}", "KarpenterController*"]
roleNames: ["KarpenterController*"]
userAgent: 'karpenter\.sh-v?(\d+\.\d+\.\d+)?'

# The template names the node role and the queue after the cluster.
values:
  ${KarpenterNodeRole.Arn}: arn:{{partition}}:iam::{{account}}:role/KarpenterNodeRole-{{cluster}}
  ${KarpenterInterruptionQueue.Arn}: arn:{{partition}}:sqs:{{region}}:{{account}}:{{cluster}}
  KarpenterInterruptionQueue.Arn: arn:{{partition}}:sqs:{{region}}:{{account}}:{{cluster}}
  ${ClusterName}: "{{cluster}}"
  ${AWS::Partition}: "{{partition}}"
  ${AWS::Region}: "{{region}}"
  ${AWS::AccountId}: "{{account}}"

policies:
  controller:
    use: main
    description: The controller's policy, from the getting-started template
    files:
      - website/content/en/preview/getting-started/getting-started-with-karpenter/cloudformation.yaml
      - website/content/en/preview/getting-started/getting-started-with-eksctl/cloudformation.yaml
      - website/content/en/preview/getting-started/cloudformation.yaml
      - website/content/en/docs/getting-started/cloudformation.yaml

siblings:
  - [sqs:GetQueueUrl, sqs:ReceiveMessage, sqs:DeleteMessage]

reasons:
  ec2:RunInstances|CreateFleet: Launches nodes for pods that cannot be scheduled
  ec2:TerminateInstances: Ends nodes that are empty, expired or consolidated
  ec2:DescribeSubnets|DescribeSecurityGroups|DescribePlacementGroups|DescribeCapacityReservations: Finds where a new node can go
  ec2:DescribeSpotPriceHistory|DescribeInstanceTypeOfferings: Finds the cheapest instance type that a zone offers
  ec2:CreateTags: Tags the instances and launch templates that it creates
  pricing:*: Reads on-demand prices, to choose instance types
  ssm:*: Looks up machine images in Parameter Store
  iam:PassRole: Hands the node role to the instances that it launches
  iam:*InstanceProfile*: Manages the instance profiles of its node classes
  eks:DescribeCluster: Finds the cluster's endpoint and address range, for new nodes
  sqs:*: Takes interruption notices from its queue
  arc-zonal-shift:*: Learns which zones a zonal shift has moved the cluster away from
