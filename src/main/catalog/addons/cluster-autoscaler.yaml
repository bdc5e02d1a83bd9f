title: Cluster Autoscaler
description: The role of the Kubernetes cluster autoscaler
repository: kubernetes/autoscaler
tagPrefix: cluster-autoscaler-
oldest: 1.12.0
kopsProfile: kops/cluster-autoscaler
serviceAccounts: ["*:cluster-autoscaler", "*:*-cluster-autoscaler", "*:cluster-autoscaler-sa"]
policyNames: ["AmazonEKSClusterAutoscalerPolicy*", "AmazonEKS_Cluster_Autoscaler_Policy*"]
roleNames: ["AmazonEKSClusterAutoscalerRole*"]
userAgent: 'cluster-autoscaler/v?(\d+\.\d+\.\d+)?'

values:
  ${YOUR_CLUSTER_AWS_REGION}: "{{region}}"
  ${YOUR_AWS_ACCOUNT_ID}: "{{account}}"
  ${YOUR_ASG_NAME}: "{{auto-scaling-group}}"

policies:
  controller:
    use: main
    description: The recommended policy, which lets the autoscaler discover its groups
    files: [cluster-autoscaler/cloudprovider/aws/README.md]
    with: [autoscaling:SetDesiredCapacity]
    without: [Minimal, Scaling a node group to 0]
  minimal:
    use: alternative
    description: The least that the autoscaler needs when its groups are listed by name
    files: [cluster-autoscaler/cloudprovider/aws/README.md]
    with: [autoscaling:SetDesiredCapacity]
    without: [autoscaling:DescribeTags, Recommended, IAM Policy]
  scale-from-zero:
    use: alternative
    description: Groups scale to and from no nodes, in the releases whose main policy did not allow it
    files: [cluster-autoscaler/cloudprovider/aws/README.md]
    with: [Scaling a node group to 0]

reasons:
  autoscaling:DescribeTags: Discovers the groups that are tagged for autoscaling
  eks:DescribeNodegroup: Reads the labels and taints of a managed node group that has no nodes
