# What clusterawsadm's fixtures cannot say, read from CAPA's source. Keys: docs/catalog.md.
tool: capa
repository: kubernetes-sigs/cluster-api-provider-aws
oldest: 0.5.5

profiles:
  capa/controllers: The role or user that CAPA's controllers run as
  capa/control-plane: The instance role of control-plane machines, which holds the controllers' and nodes' policies too
  capa/node: The instance role of worker nodes

defaults:
  name-prefix: ""
  name-suffix: .cluster-api-provider-aws.sigs.k8s.io
  kms-alias-prefix: cluster-api-provider-aws-
  bucket-prefix: cluster-api-provider-aws-

features:
  eks:
    description: EKS clusters (unless eks.disable is set)
    switch: "eks.disable: false"
    defaultSince: 0.7.0
  secrets-manager:
    description: Machines' user data is kept in Secrets Manager (secureSecretBackends has secrets-manager)
    switch: "secureSecretBackends: [secrets-manager, ssm-parameter-store]"
    default: true
  ssm-parameter-store:
    description: Machines' user data is kept in Parameter Store (secureSecretBackends has ssm-parameter-store)
    switch: "secureSecretBackends: [secrets-manager, ssm-parameter-store]"
  s3-bucket:
    description: Ignition data is kept in an S3 bucket (s3Buckets.enable)
    switch: "s3Buckets.enable: true"
  assume-role:
    description: The controllers assume other roles (allowAssumeRole)
    switch: "allowAssumeRole: true"
  event-bridge:
    description: Instance state changes arrive through EventBridge (eventBridge.enable)
    switch: "eventBridge.enable: true"
  eks-role-creation:
    description: The controllers create EKS roles and OIDC providers (eks.iamRoleCreation)
    switch: "eks.iamRoleCreation: true"
  csi:
    description: The EBS CSI driver uses the control plane's role (controlPlane.enableCSIPolicy)
    switch: "controlPlane.enableCSIPolicy: true"

defaultScenarios: [default]
# These differ from the default only by values that the test supplies.
ignoredScenarios: [customsuffix, with_different_instance_profiles, with_eks_kms_prefix, with_extra_statements]

siblings:
  - [secretsmanager:GetSecretValue, secretsmanager:DeleteSecret]
  - [secretsmanager:CreateSecret, secretsmanager:TagResource]
  - [ssm:GetParameter, ssm:DeleteParameter]
  - [ssm:PutParameter, ssm:AddTagsToResource]
  - [ssm:UpdateInstanceInformation, ssmmessages:CreateControlChannel, ssmmessages:CreateDataChannel,
    ssmmessages:OpenControlChannel, ssmmessages:OpenDataChannel]
  - [ecr:GetAuthorizationToken, ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
  - [sqs:ReceiveMessage, sqs:DeleteMessage]

labels:
  - {feature: secrets-manager, actions: ["secretsmanager:*"]}
  - {feature: ssm-parameter-store, actions: ["ssm:*"], resource: "*:parameter/cluster.x-k8s.io/*"}
  # EKS had no policy of its own before 1.0.
  - feature: eks
    droppedIn: 1.0.0
    actions: ["eks:*", iam:GetPolicy, iam:GetRole, iam:ListAttachedRolePolicies, ec2:AssociateVpcCidrBlock,
      ec2:DisassociateVpcCidrBlock]
  - {feature: eks, droppedIn: 1.0.0, actions: ["kms:*", iam:PassRole], condition: "?*"}
  - {feature: eks, droppedIn: 1.0.0, actions: [ssm:GetParameter, iam:CreateServiceLinkedRole], resource: "*/eks*"}

grants:
  - feature: s3-bucket
    profiles: [capa/controllers, capa/control-plane]
    since: 1.4.0
    actions: [s3:CreateBucket, s3:DeleteBucket, s3:DeleteObject, s3:PutBucketPolicy, s3:PutObject]
    resources: ["arn:*:s3:::{{bucket-prefix}}*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: s3-bucket
    profiles: [capa/controllers, capa/control-plane]
    since: 2.3.0
    actions: [s3:PutBucketTagging]
    resources: ["arn:*:s3:::{{bucket-prefix}}*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: s3-bucket
    profiles: [capa/controllers, capa/control-plane]
    since: 2.4.0
    actions: [s3:GetObject]
    resources: ["arn:*:s3:::{{bucket-prefix}}*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: s3-bucket
    profiles: [capa/controllers, capa/control-plane]
    since: 2.9.0
    actions: [s3:ListBucket, s3:PutLifecycleConfiguration]
    resources: ["arn:*:s3:::{{bucket-prefix}}*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: assume-role
    profiles: [capa/controllers, capa/control-plane]
    since: 2.2.0
    actions: [sts:AssumeRole]
    resources: ["arn:*:iam::*:role/{{name-prefix}}*{{name-suffix}}"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: event-bridge
    profiles: [capa/controllers, capa/control-plane]
    since: 0.6.5
    actions: [events:DeleteRule, events:DescribeRule, events:ListTargetsByRule, events:PutRule, events:PutTargets,
      events:RemoveTargets, sqs:CreateQueue, sqs:DeleteMessage, sqs:DeleteQueue, sqs:GetQueueAttributes,
      sqs:GetQueueUrl, sqs:ReceiveMessage, sqs:SetQueueAttributes]
    resources: ["*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: eks-role-creation
    profiles: [capa/controllers, capa/control-plane]
    since: 0.6.0
    actions: [iam:AttachRolePolicy, iam:CreateRole, iam:DeleteRole, iam:DetachRolePolicy, iam:TagRole]
    resources: ["arn:*:iam::*:role/*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: eks-role-creation
    profiles: [capa/controllers, capa/control-plane]
    since: 0.6.4
    actions: [iam:AddClientIDToOpenIDConnectProvider, iam:CreateOpenIDConnectProvider, iam:DeleteOpenIDConnectProvider,
      iam:ListOpenIDConnectProviders, iam:UpdateOpenIDConnectProviderThumbprint]
    resources: ["*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: eks-role-creation
    profiles: [capa/controllers, capa/control-plane]
    since: 2.0.0
    actions: [iam:GetOpenIDConnectProvider]
    resources: ["*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: eks-role-creation
    profiles: [capa/controllers, capa/control-plane]
    since: 2.1.0
    actions: [iam:TagOpenIDConnectProvider]
    resources: ["*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
  - feature: csi
    profiles: [capa/control-plane]
    since: 0.5.5
    actions: [ec2:AttachVolume, ec2:CreateSnapshot, ec2:CreateTags, ec2:CreateVolume, ec2:DeleteSnapshot, ec2:DeleteTags,
      ec2:DeleteVolume, ec2:DescribeAvailabilityZones, ec2:DescribeInstances, ec2:DescribeSnapshots, ec2:DescribeTags,
      ec2:DescribeVolumes, ec2:DescribeVolumesModifications, ec2:DetachVolume, ec2:ModifyVolume]
    resources: ["*"]
    source: cmd/clusterawsadm/cloudformation/bootstrap/csi.go

  # Calls that the controllers make and that no switch grants them
  - gap: true
    profiles: [capa/controllers, capa/control-plane]
    since: 2.11.1
    actions: [autoscaling:ResumeProcesses, autoscaling:SuspendProcesses]
    resources: ["arn:*:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/*"]
    source: pkg/cloud/services/autoscaling/autoscalinggroup.go
  - gap: true
    profiles: [capa/controllers, capa/control-plane]
    since: 2.11.1
    actions: [ec2:AllocateHosts, ec2:DescribeHosts, ec2:ReleaseHosts]
    resources: ["*"]
    source: pkg/cloud/services/ec2/dedicatedhosts.go
  - gap: true
    profiles: [capa/controllers, capa/control-plane]
    since: 2.11.1
    actions: [ec2:AssociateAddress]
    resources: ["*"]
    source: pkg/cloud/services/ec2/eip.go
  - gap: true
    profiles: [capa/controllers, capa/control-plane]
    since: 2.11.1
    actions: [ec2:DescribePublicIpv4Pools]
    resources: ["*"]
    source: pkg/cloud/services/network/eips.go
  - gap: true
    profiles: [capa/controllers]
    since: 2.11.1
    actions: [elasticloadbalancing:AttachLoadBalancerToSubnets]
    resources: ["*"]
    source: pkg/cloud/services/elb/loadbalancer.go
  - gap: true
    feature: eks-role-creation
    profiles: [capa/controllers, capa/control-plane]
    since: 2.11.1
    actions: [iam:UntagRole, iam:UpdateAssumeRolePolicy]
    resources: ["arn:*:iam::*:role/*"]
    source: pkg/cloud/services/eks/iam/iam.go
  - gap: true
    feature: eks-role-creation
    profiles: [capa/controllers, capa/control-plane]
    since: 2.11.1
    actions: [iam:GetPolicy]
    resources: ["arn:*:iam::*:policy/*"]
    source: pkg/cloud/services/eks/iam/iam.go
  # Upstream's statement names the path eks-fargate-pods.amazonaws.com, where this role never is.
  - gap: true
    feature: eks
    profiles: [capa/controllers, capa/control-plane]
    since: 0.6.5
    actions: [iam:CreateServiceLinkedRole]
    resources: ["arn:{{partition}}:iam::*:role/aws-service-role/eks-fargate.amazonaws.com/AWSServiceRoleForAmazonEKSForFargate"]
    conditions: {StringLike: {iam:AWSServiceName: eks-fargate.amazonaws.com}}
    source: cmd/clusterawsadm/cloudformation/bootstrap/cluster_api_controller.go
