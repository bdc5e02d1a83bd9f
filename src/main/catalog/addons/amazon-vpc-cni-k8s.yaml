title: VPC CNI plugin
description: The role of the Amazon VPC CNI plugin, aws-node
repository: aws/amazon-vpc-cni-k8s
oldest: 1.0.0
serviceAccounts: ["kube-system:aws-node"]
policyNames: ["AmazonEKS_CNI_*Policy*"]
roleNames: ["AmazonEKSVPCCNIRole*"]
userAgent: 'amazon-vpc-cni-k8s(?:/(?:version/)?v(\d+\.\d+\.\d+))?'

values:
  ${CLUSTER_NAME}: "{{cluster}}"
  ${VPC_ID}: "{{vpc-id}}"

policies:
  ipv4:
    use: main
    description: Pods have IPv4 addresses
    files: [docs/iam-policy.md, README.md]
    with: [ec2:AssignPrivateIpAddresses]
    without: [CLUSTER_NAME]
    managedPolicies: [AmazonEKS_CNI_Policy]
  ipv6:
    use: alternative
    description: Pods have IPv6 addresses
    files: [docs/iam-policy.md, README.md]
    with: [ec2:AssignIpv6Addresses]
  ipv4-scoped:
    use: alternative
    description: Pods have IPv4 addresses, and the policy is limited to one cluster and one VPC
    files: [docs/iam-policy.md]
    with: [CLUSTER_NAME]

reasons:
  tag:*: Tags the network interfaces that carry pod addresses
