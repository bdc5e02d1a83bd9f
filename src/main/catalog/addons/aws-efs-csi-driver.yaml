title: EFS CSI driver
description: The role of the EFS CSI driver's controller
repository: kubernetes-sigs/aws-efs-csi-driver
oldest: 1.2.0
serviceAccounts: ["*:efs-csi-controller-sa"]
policyNames: [AmazonEFSCSIDriverPolicy, AmazonS3FilesCSIDriverPolicy, "*EKS_EFS_CSI_Driver_Policy*"]
roleNames: ["AmazonEKS_EFS_CSI_DriverRole*"]

policies:
  controller:
    use: main
    description: The controller's own policy
    files: [docs/iam-policy-example.json]
    managedPolicies: [AmazonEFSCSIDriverPolicy, AmazonS3FilesCSIDriverPolicy]

reasons:
  ec2:DescribeAvailabilityZones: Finds the mount target in a node's zone
  elasticfilesystem:DescribeFileSystems|DescribeMountTargets: Finds the file system that a storage class names, and where to mount it
  elasticfilesystem:*: ~ the access points behind persistent volumes
  s3files:ListFileSystems: Finds the S3 file system that a storage class names
  s3files:*: ~ the access points behind persistent volumes on an S3 file system
