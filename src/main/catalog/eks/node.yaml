title: EKS
description: The instance role of an EKS cluster's nodes
policyNames: [AmazonEKSWorkerNodePolicy]
roleNames: ["eks-nodegroup.*", "*_nodegroup-iam-service-role", "KarpenterNodeRole-*", "eksctl-*-NodeInstanceRole-*"]

policies:
  node:
    use: main
    description: The node joins its cluster, and reads ECR
    managedPolicies: [AmazonEKSWorkerNodePolicy, AmazonEC2ContainerRegistryReadOnly]
  ecr-pull-only:
    use: alternative
    description: The node joins its cluster, and only pulls from ECR, as Karpenter's do
    managedPolicies: [AmazonEKSWorkerNodePolicy, AmazonEC2ContainerRegistryPullOnly]
  vpc-cni:
    use: addition
    default: true
    description: The VPC CNI plugin uses the node's role, and not a role of its own
    managedPolicies: [AmazonEKS_CNI_Policy]
  systems-manager:
    use: addition
    description: Nodes register with Systems Manager, as Karpenter's do
    managedPolicies: [AmazonSSMManagedInstanceCore]

siblings:
  - [ecr:GetAuthorizationToken, ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]

reasons:
  eks:DescribeCluster: Finds the cluster's endpoint and certificate at boot
  ecr:BatchImportUpstreamImage: Fills an ECR pull-through cache on the first pull of an image
  eks-auth:*: Lets the Pod Identity agent fetch credentials for the node's pods
  ec2:DescribeVolumes*: Reads the EBS volumes that are attached to the node
  ssm:*: Lets the Systems Manager agent register the node and run what it is sent
  ssmmessages:*: Carries Session Manager logins to the node
  ec2messages:*: Carries Systems Manager commands to the node
