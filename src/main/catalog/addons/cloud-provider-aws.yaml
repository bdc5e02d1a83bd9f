title: AWS cloud controller manager
description: The role of the AWS cloud controller manager
repository: kubernetes/cloud-provider-aws
oldest: 1.20.0
kopsProfile: kops/aws-cloud-controller-manager
serviceAccounts: ["kube-system:cloud-controller-manager", "*:aws-cloud-controller-manager"]

policies:
  control-plane:
    use: main
    description: The policy for the machines that run the controller
    files: [docs/prerequisites.md]
    with: [elasticloadbalancing:CreateLoadBalancer]
