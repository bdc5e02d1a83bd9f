title: AWS Load Balancer Controller
description: The role of the AWS Load Balancer Controller
repository: kubernetes-sigs/aws-load-balancer-controller
oldest: 1.0.0
kopsProfile: kops/aws-load-balancer-controller
serviceAccounts: ["*:aws-load-balancer-controller", "*:*-aws-load-balancer-controller", "*:aws-load-balancer-controller-sa",
  "*:alb-ingress-controller", "*:*-alb-ingress-controller"]
policyNames: ["*AWSLoadBalancerController*", "ALBIngressControllerIAMPolicy*"]
roleNames: ["AmazonEKSLoadBalancerControllerRole*"]
userAgent: 'elbv2\.k8s\.aws(?:/v(\d+\.\d+\.\d+))?'

policies:
  controller:
    use: main
    description: The controller's own policy
    files: [docs/install/iam_policy.json, docs/examples/iam-policy.json]
  controller-cn:
    use: alternative
    description: The controller's policy for the China regions
    files: [docs/install/iam_policy_cn.json]
  controller-us-gov:
    use: alternative
    description: The controller's policy for GovCloud
    files: [docs/install/iam_policy_us-gov.json]
  target-group-binding:
    use: alternative
    description: The controller only keeps the targets of existing target groups (TargetGroupBinding)
    files: [docs/deploy/installation.md]
    with: [RegisterTargets]
    without: [sts:AssumeRole]
  target-group-binding-cross-account:
    use: alternative
    description: The controller only keeps the targets of existing target groups, in other accounts too
    files: [docs/deploy/installation.md]
    with: [RegisterTargets, sts:AssumeRole]
  v1-to-v2:
    use: addition
    description: The controller takes over load balancers that version 1 created
    files: [docs/install/iam_policy_v1_to_v2_additional.json]
  global-accelerator:
    use: addition
    description: The controller manages Global Accelerator
    files: [docs/install/aga_controller_iam_policy.json]
  acm-certificates:
    use: addition
    description: The controller requests certificates from ACM
    files: [docs/install/iam_policy_acm_certs.json]

reasons:
  acm:Describe*|List*|Get*: Finds the certificate for an Ingress's host name
  acm:*Tags*: ~ the tags that mark a certificate as the controller's
  acm:*: Manages the certificates that the controller requests for Ingresses
  acm-pca:*: Has a private certificate authority issue an Ingress's certificate
  route53:*: Publishes the DNS records that validate a requested certificate
  globalaccelerator:*: ~ the accelerators, listeners and endpoint groups that a GlobalAccelerator resource asks for
  iam:CreateServiceLinkedRole: Lets Elastic Load Balancing or Global Accelerator create its own role, the first time that the account uses it
  ec2:*CoipPool*: Finds the customer-owned addresses of a load balancer on an Outpost
  ec2:DescribeIpamPools: Finds the IPAM pool that a load balancer takes its addresses from
  elasticloadbalancing:ModifyIpPools: Sets the IPAM pool that a load balancer takes its addresses from
  elasticloadbalancing:DescribeSSLPolicies: Checks the TLS policy that a listener asks for
  tag:*: ~ the tags that mark load balancers and their parts as the cluster's
  waf:*: ~ the web ACL of a load balancer
  sts:AssumeRole: Assumes the role that a TargetGroupBinding names, in the account that holds its target group
