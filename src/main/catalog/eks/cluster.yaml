title: EKS
description: The role that an EKS cluster's control plane uses
services: [eks.amazonaws.com]
policyNames: [AmazonEKSClusterPolicy]
roleNames: ["eks-controlplane.*", "*-iam-service-role"]

policies:
  cluster:
    use: main
    description: The policy that every cluster's role needs
    managedPolicies: [AmazonEKSClusterPolicy]
  vpc-resource-controller:
    use: addition
    description: Security groups for pods, or Windows nodes
    managedPolicies: [AmazonEKSVPCResourceController]

reasons:
  autoscaling:*: ~ the Auto Scaling groups that run the cluster's nodes
  ec2:*Volume*: ~ the EBS volumes behind persistent volumes
