title: EKS
description: The pod execution role of an EKS Fargate profile
services: [eks-fargate-pods.amazonaws.com]
policyNames: [AmazonEKSFargatePodExecutionRolePolicy]
roleNames: ["eks-fargate.*", "*_fargate"]

policies:
  fargate:
    use: main
    description: The policy that lets Fargate pull a pod's images
    managedPolicies: [AmazonEKSFargatePodExecutionRolePolicy]

siblings:
  - [ecr:GetAuthorizationToken, ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
