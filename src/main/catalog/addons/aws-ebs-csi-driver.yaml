title: EBS CSI driver
description: The role of the EBS CSI driver's controller
repository: kubernetes-sigs/aws-ebs-csi-driver
oldest: 0.2.0
kopsProfile: kops/ebs-csi-controller
serviceAccounts: ["*:ebs-csi-controller-sa", "*:ebs-csi-controller"]
policyNames: ["AmazonEBSCSIDriver*", "AmazonEKS_EBS_CSI_Driver_Policy*", "AmazonEKS_EBS_CSI_Policy*"]
roleNames: ["AmazonEKS_EBS_CSI_DriverRole*"]
userAgent: 'aws-ebs-csi-driver(?:-v(\d+\.\d+\.\d+))?'

policies:
  controller:
    use: main
    description: The controller's original policy
    files: [docs/example-iam-policy.json]
    managedPolicies: [AmazonEBSCSIDriverPolicy]
  controller-v2:
    use: alternative
    description: The controller's second policy, limited to volumes and snapshots that carry the driver's tag
    files: [docs/AmazonEBSCSIDriverPolicyV2.json]
    managedPolicies: [AmazonEBSCSIDriverPolicyV2]
  controller-cluster-scoped:
    use: alternative
    description: The controller's policy for one EKS cluster, which needs the principal tag eks-cluster-name
    files: [docs/AmazonEBSCSIDriverEKSClusterScopedPolicy.json]
    managedPolicies: [AmazonEBSCSIDriverEKSClusterScopedPolicy]
  kms:
    use: addition
    description: Volumes are encrypted with a customer-managed key
    files: [docs/install.md]
    with: [kms:CreateGrant]
  modify-tags:
    use: addition
    description: The driver changes the tags of existing volumes and snapshots
    files: [docs/install.md]
    with: [ec2:CreateTags]
    without: [ec2:CopyVolumes]
  clone-volumes:
    use: addition
    description: The driver clones volumes, in the releases whose main policy did not allow it
    files: [docs/install.md]
    with: [ec2:CopyVolumes]

reasons:
  ec2:*Tags: ~ the tags that mark volumes and snapshots as the driver's
  ec2:LockSnapshot: Locks a snapshot against deletion, where its class asks for that
  ec2:*Volume|DescribeVolume*: ~ the EBS volumes behind persistent volumes
  kms:*: Uses the customer-managed key that encrypts a volume
