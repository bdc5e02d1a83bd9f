# The calls that the kops CLI makes, found by reading its source and never run against AWS.
# Upstream publishes no such policy, so the limits here are ours. Keys: docs/catalog.md.
tool: kops
repository: kubernetes/kops

profiles:
  kops/operator: The person or pipeline that runs the kops CLI

features:
  route53:
    description: The cluster's names are in a Route 53 zone (not gossip, and not topology.dns.type None)
    default: true
  node-termination-handler:
    description: The node termination handler's queue and rules (nodeTerminationHandler in queue mode)
    default: true
  private-topology: Private subnets behind NAT gateways (subnets of type Private)
  ipv6: IPv6 subnets (subnets with an ipv6CIDR)
  warm-pool: Warm pools (warmPool)
  irsa: Service-account roles and their OIDC provider (serviceAccountIssuerDiscovery)
  external-policies: Managed policies on instance roles (externalPolicies)
  permissions-boundary: A boundary on the cluster's roles (iam.permissionsBoundary)
  spot: Spot instances (maxPrice or mixedInstancesPolicy)
  etcd-volume-key: A customer-managed key on etcd's volumes (etcdMembers kmsKeyId)
  state-store-key: The state bucket is encrypted with a customer-managed key (SSE-KMS)
  state-store-acl: State files carry a canned ACL (KOPS_STATE_S3_ACL)
  assume-role: The CLI assumes a role first (KOPS_AWS_ROLE_ARN)
  launch-configurations: Launch configurations left by an old release (groups without a launch template)

grants:
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:DeleteAutoScalingGroup: [delete]
  - source: upup/pkg/fi/cloudup/awstasks/autoscalinggroup.go
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:AttachLoadBalancerTargetGroups: [update]
      autoscaling:AttachLoadBalancers: [update]
      autoscaling:CreateAutoScalingGroup: [create, update]
      autoscaling:CreateOrUpdateTags: [update]
      autoscaling:DeleteTags: [update]
      autoscaling:DescribeAutoScalingGroups: [read]
      autoscaling:DetachLoadBalancerTargetGroups: [update]
      autoscaling:DetachLoadBalancers: [update]
      autoscaling:EnableMetricsCollection: [create, update]
      autoscaling:ResumeProcesses: [update]
      autoscaling:SuspendProcesses: [create, update]
      autoscaling:UpdateAutoScalingGroup: [update]
  - source: upup/pkg/fi/cloudup/awstasks/autoscalinglifecyclehook.go
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:DeleteLifecycleHook: [update]
      autoscaling:DescribeLifecycleHooks: [read]
      autoscaling:PutLifecycleHook: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/warmpool.go
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:DescribeWarmPool: [read]
  - source: upup/pkg/fi/cloudup/awsup/aws_cloud.go
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:DescribeTags: [read]
      autoscaling:DetachInstances: [update]
  - source: upup/pkg/fi/cloudup/awsup/aws_cloud.go
    feature: launch-configurations
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:DeleteLaunchConfiguration: [delete]
  - source: upup/pkg/fi/cloudup/awstasks/warmpool.go
    feature: warm-pool
    since: 1.36.2
    resources: ["*"]
    actions:
      autoscaling:DeleteWarmPool: [create, update]
      autoscaling:PutWarmPool: [create, update]
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DeleteDhcpOptions: [delete]
      ec2:DeleteInternetGateway: [delete]
      ec2:DeleteKeyPair: [delete]
      ec2:DeleteLaunchTemplate: [update, delete]
      ec2:DeleteRouteTable: [delete]
      ec2:DeleteSubnet: [delete]
      ec2:DeleteVolume: [delete]
      ec2:DescribeAddresses: [read]
      ec2:DescribeDhcpOptions: [read]
      ec2:DescribeEgressOnlyInternetGateways: [read]
      ec2:DescribeInstances: [read]
      ec2:DescribeInternetGateways: [read]
      ec2:DescribeKeyPairs: [read]
      ec2:DescribeLaunchTemplates: [read]
      ec2:DescribeNatGateways: [read]
      ec2:DescribeRouteTables: [read]
      ec2:DescribeSubnets: [read]
      ec2:DescribeVolumes: [read]
      ec2:DetachInternetGateway: [delete]
      ec2:TerminateInstances: [update, delete]
  - source: pkg/resources/aws/eni.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DeleteNetworkInterface: [delete]
      ec2:DescribeNetworkInterfaces: [read]
  - source: pkg/resources/aws/securitygroup.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DeleteSecurityGroup: [delete]
      ec2:DescribeSecurityGroupRules: [read]
      ec2:DescribeSecurityGroups: [read]
      ec2:RevokeSecurityGroupIngress: [update, delete]
  - source: pkg/resources/aws/vpc.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DeleteVpc: [delete]
      ec2:DescribeVpcs: [read]
  - source: upup/pkg/fi/cloudup/awstasks/autoscalinggroup.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:RunInstances: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/dhcp_options.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateDhcpOptions: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/ebsvolume.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateVolume: [create, update]
      ec2:ModifyVolume: [update]
  - source: upup/pkg/fi/cloudup/awstasks/elastic_ip.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DescribeTags: [read]
  - source: upup/pkg/fi/cloudup/awstasks/instance.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DescribeInstanceAttribute: [read]
  - source: upup/pkg/fi/cloudup/awstasks/internetgateway.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AttachInternetGateway: [create, update]
      ec2:CreateInternetGateway: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/launchtemplate_target_api.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateLaunchTemplate: [create, update]
      ec2:CreateLaunchTemplateVersion: [update]
      ec2:DescribeLaunchTemplateVersions: [read]
      ec2:ModifyLaunchTemplate: [update]
  - source: upup/pkg/fi/cloudup/awstasks/network_load_balancer.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DescribeAccountAttributes: [read]
      ec2:GetSecurityGroupsForVpc: [read]
  - source: upup/pkg/fi/cloudup/awstasks/route.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateRoute: [create, update]
      ec2:ReplaceRoute: [update]
  - source: upup/pkg/fi/cloudup/awstasks/routetable.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateRouteTable: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/routetableassociation.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AssociateRouteTable: [create, update]
      ec2:DisassociateRouteTable: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/securitygroup.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateSecurityGroup: [create, update]
      ec2:RevokeSecurityGroupEgress: [update]
  - source: upup/pkg/fi/cloudup/awstasks/securitygrouprule.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AuthorizeSecurityGroupEgress: [create, update]
      ec2:AuthorizeSecurityGroupIngress: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/sshkey.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:ImportKeyPair: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/subnet.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateSubnet: [create, update]
      ec2:ModifySubnetAttribute: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/vpc.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateVpc: [create, update]
      ec2:DescribeVpcAttribute: [read]
      ec2:DisassociateVpcCidrBlock: [update]
      ec2:ModifyVpcAttribute: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/vpc_dhcpoptions_association.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AssociateDhcpOptions: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/vpcamazonipv6cidrblock.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AssociateVpcCidrBlock: [create, update]
  - source: upup/pkg/fi/cloudup/awsup/aws_cloud.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateTags: [create, update]
      ec2:DeleteTags: [update]
      ec2:DescribeAvailabilityZones: [read]
      ec2:DescribeImages: [read]
      ec2:DescribeInstanceTypes: [read]
      ec2:DescribeReservedInstancesOfferings: [read]
  - source: upup/pkg/fi/cloudup/awsup/aws_utils.go
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DescribeRegions: [read]
  - source: pkg/resources/aws/aws.go
    feature: ipv6
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DeleteEgressOnlyInternetGateway: [delete]
  - source: upup/pkg/fi/cloudup/awstasks/egressonlyinternetgateway.go
    feature: ipv6
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateEgressOnlyInternetGateway: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/subnet.go
    feature: ipv6
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AssociateSubnetCidrBlock: [create, update]
      ec2:DisassociateSubnetCidrBlock: [update]
  - source: pkg/resources/aws/aws.go
    feature: private-topology
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:DeleteNatGateway: [delete]
      ec2:ReleaseAddress: [delete]
  - source: upup/pkg/fi/cloudup/awstasks/elastic_ip.go
    feature: private-topology
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:AllocateAddress: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/natgateway.go
    feature: private-topology
    since: 1.36.2
    resources: ["*"]
    actions:
      ec2:CreateNatGateway: [create, update]
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:DeleteLoadBalancer: [update, delete]
      elasticloadbalancing:DeleteTargetGroup: [update, delete]
      elasticloadbalancing:DescribeLoadBalancers: [read]
      elasticloadbalancing:DescribeTags: [read]
  - source: upup/pkg/fi/cloudup/awstasks/classic_load_balancer.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:ApplySecurityGroupsToLoadBalancer: [update]
      elasticloadbalancing:AttachLoadBalancerToSubnets: [update]
      elasticloadbalancing:ConfigureHealthCheck: [create, update]
      elasticloadbalancing:CreateLoadBalancer: [create, update]
      elasticloadbalancing:CreateLoadBalancerListeners: [update]
      elasticloadbalancing:DeleteLoadBalancerListeners: [update]
      elasticloadbalancing:DetachLoadBalancerFromSubnets: [update]
  - source: upup/pkg/fi/cloudup/awstasks/classic_loadbalancer_attributes.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:DescribeLoadBalancerAttributes: [read]
      elasticloadbalancing:ModifyLoadBalancerAttributes: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/network_load_balancer.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:SetIpAddressType: [update]
      elasticloadbalancing:SetSecurityGroups: [update]
      elasticloadbalancing:SetSubnets: [update]
  - source: upup/pkg/fi/cloudup/awstasks/networkloadbalancerlistener.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:CreateListener: [create, update]
      elasticloadbalancing:DeleteListener: [update]
      elasticloadbalancing:DescribeListeners: [read]
  - source: upup/pkg/fi/cloudup/awstasks/targetgroup.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:CreateTargetGroup: [create, update]
      elasticloadbalancing:DescribeTargetGroupAttributes: [read]
      elasticloadbalancing:DescribeTargetGroups: [read]
      elasticloadbalancing:ModifyTargetGroup: [update]
      elasticloadbalancing:ModifyTargetGroupAttributes: [create, update]
  - source: upup/pkg/fi/cloudup/awsup/aws_cloud.go
    since: 1.36.2
    resources: ["*"]
    actions:
      elasticloadbalancing:AddTags: [create, update]
      elasticloadbalancing:DeregisterInstancesFromLoadBalancer: [update]
      elasticloadbalancing:DeregisterTargets: [update]
      elasticloadbalancing:DescribeInstanceHealth: [read]
      elasticloadbalancing:DescribeTargetHealth: [read]
      elasticloadbalancing:RemoveTags: [update]
  - source: pkg/model/awsmodel/nodeterminationhandler.go
    since: 1.36.2
    resources: ["*"]
    actions:
      events:ListRules: [read]
  - source: pkg/model/awsmodel/nodeterminationhandler.go
    since: 1.36.2
    resources:
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-ASGLifecycle
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceScheduledChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceStateChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-RebalanceRecommendation
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-SpotInterruption
    actions:
      events:ListTagsForResource: [read]
  - source: pkg/resources/aws/eventbridge.go
    since: 1.36.2
    resources:
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-ASGLifecycle
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceScheduledChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceStateChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-RebalanceRecommendation
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-SpotInterruption
    actions:
      events:ListTargetsByRule: [read]
  - source: pkg/resources/aws/eventbridge.go
    feature: node-termination-handler
    since: 1.36.2
    resources:
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-ASGLifecycle
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceScheduledChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceStateChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-RebalanceRecommendation
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-SpotInterruption
    actions:
      events:DeleteRule: [delete]
      events:RemoveTargets: [delete]
  - source: upup/pkg/fi/cloudup/awstasks/eventbridgerule.go
    feature: node-termination-handler
    since: 1.36.2
    resources:
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-ASGLifecycle
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceScheduledChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceStateChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-RebalanceRecommendation
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-SpotInterruption
    actions:
      events:PutRule: [create, update]
      events:TagResource: [create, update]
  - source: upup/pkg/fi/cloudup/awstasks/eventbridgetarget.go
    feature: node-termination-handler
    since: 1.36.2
    resources:
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-ASGLifecycle
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceScheduledChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-InstanceStateChange
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-RebalanceRecommendation
      - arn:{{partition}}:events:{{region}}:{{account}}:rule/{{rule-prefix}}-SpotInterruption
    actions:
      events:PutTargets: [create, update]
  - source: pkg/model/awsmodel/iam.go
    since: 1.36.2
    resources: ["*"]
    actions:
      iam:ListRoles: [read]
  # To find a cluster's own, kops reads the tags of every role and instance profile in the account,
  # and stops at the first denial.
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:role/*"]
    actions:
      iam:GetRole: [read]
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:instance-profile/*"]
    actions:
      iam:GetInstanceProfile: [read]
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:oidc-provider/*"]
    actions:
      iam:GetOpenIDConnectProvider: [read]
  - source: pkg/resources/aws/aws.go
    since: 1.36.2
    resources: ["*"]
    actions:
      iam:ListInstanceProfiles: [read]
      iam:ListOpenIDConnectProviders: [read]
  - source: upup/pkg/fi/cloudup/awstasks and pkg/resources/aws
    since: 1.36.2
    resources:
      - arn:{{partition}}:iam::{{account}}:instance-profile/{{control-plane-role}}
      - arn:{{partition}}:iam::{{account}}:instance-profile/{{node-role}}
      - arn:{{partition}}:iam::{{account}}:instance-profile/{{apiserver-role}}
      - arn:{{partition}}:iam::{{account}}:instance-profile/{{bastion-role}}
    actions:
      iam:AddRoleToInstanceProfile: [create, update]
      iam:CreateInstanceProfile: [create, update]
      iam:DeleteInstanceProfile: [delete]
      iam:RemoveRoleFromInstanceProfile: [delete]
      iam:TagInstanceProfile: [create, update]
      iam:UntagInstanceProfile: [update]
  - source: upup/pkg/fi/cloudup/awstasks and pkg/resources/aws
    since: 1.36.2
    resources:
      - arn:{{partition}}:iam::{{account}}:role/{{control-plane-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{node-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{apiserver-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{bastion-role}}
    actions:
      iam:CreateRole: [create, update]
      iam:DeleteRole: [update, delete]
      iam:DeleteRolePolicy: [update, delete]
      iam:DetachRolePolicy: [update, delete]
      iam:GetRolePolicy: [read]
      iam:ListAttachedRolePolicies: [read]
      iam:ListRolePolicies: [read]
      iam:PassRole: [create, update]
      iam:PutRolePolicy: [create, update]
      iam:TagRole: [create, update]
      iam:UntagRole: [update]
      iam:UpdateAssumeRolePolicy: [update]
  - source: upup/pkg/fi/cloudup/awstasks/autoscalinggroup.go
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"]
    conditions: {StringEquals: {iam:AWSServiceName: autoscaling.amazonaws.com}}
    actions:
      iam:CreateServiceLinkedRole: [create]
  - source: upup/pkg/fi/cloudup/awstasks/autoscalinggroup.go
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:role/aws-service-role/elasticloadbalancing.amazonaws.com/AWSServiceRoleForElasticLoadBalancing"]
    conditions: {StringEquals: {iam:AWSServiceName: elasticloadbalancing.amazonaws.com}}
    actions:
      iam:CreateServiceLinkedRole: [create]
  - source: upup/pkg/fi/cloudup/awstasks and pkg/resources/aws
    feature: external-policies
    since: 1.36.2
    resources:
      - arn:{{partition}}:iam::{{account}}:role/{{control-plane-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{node-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{apiserver-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{bastion-role}}
    actions:
      iam:AttachRolePolicy: [create, update]
  - source: pkg/resources/aws/aws.go
    feature: irsa
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:oidc-provider/{{discovery-bucket}}.s3.*"]
    actions:
      iam:DeleteOpenIDConnectProvider: [delete]
  - source: upup/pkg/fi/cloudup/awstasks and pkg/resources/aws
    feature: irsa
    since: 1.36.2
    resources:
      - arn:{{partition}}:iam::{{account}}:role/*.sa.{{cluster}}
      - arn:{{partition}}:iam::{{account}}:role/{{cloud-controller-manager-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{load-balancer-controller-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{termination-handler-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{cert-manager-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{cluster-autoscaler-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{dns-controller-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{ebs-csi-controller-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{external-dns-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{karpenter-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{kube-router-role}}
    actions:
      iam:AttachRolePolicy: [create, update]
      iam:CreateRole: [create, update]
      iam:DeleteRole: [update, delete]
      iam:DeleteRolePolicy: [update, delete]
      iam:DetachRolePolicy: [update, delete]
      iam:GetRolePolicy: [read]
      iam:ListAttachedRolePolicies: [read]
      iam:ListRolePolicies: [read]
      iam:PutRolePolicy: [create, update]
      iam:TagRole: [create, update]
      iam:UntagRole: [update]
      iam:UpdateAssumeRolePolicy: [update]
  - source: upup/pkg/fi/cloudup/awstasks/iamoidcprovider.go
    feature: irsa
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:oidc-provider/{{discovery-bucket}}.s3.*"]
    actions:
      iam:AddClientIDToOpenIDConnectProvider: [update]
      iam:CreateOpenIDConnectProvider: [create, update]
      iam:RemoveClientIDFromOpenIDConnectProvider: [update]
      iam:TagOpenIDConnectProvider: [create, update]
      iam:UntagOpenIDConnectProvider: [update]
      iam:UpdateOpenIDConnectProviderThumbprint: [update]
  - source: upup/pkg/fi/cloudup/awstasks and pkg/resources/aws
    feature: permissions-boundary
    since: 1.36.2
    resources:
      - arn:{{partition}}:iam::{{account}}:role/{{control-plane-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{node-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{apiserver-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{bastion-role}}
      - arn:{{partition}}:iam::{{account}}:role/*.sa.{{cluster}}
      - arn:{{partition}}:iam::{{account}}:role/{{cloud-controller-manager-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{load-balancer-controller-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{termination-handler-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{cert-manager-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{cluster-autoscaler-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{dns-controller-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{ebs-csi-controller-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{external-dns-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{karpenter-role}}
      - arn:{{partition}}:iam::{{account}}:role/{{kube-router-role}}
    actions:
      iam:DeleteRolePermissionsBoundary: [update]
      iam:PutRolePermissionsBoundary: [update]
  - source: upup/pkg/fi/cloudup/awstasks/autoscalinggroup.go
    feature: spot
    since: 1.36.2
    resources: ["arn:{{partition}}:iam::{{account}}:role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"]
    conditions: {StringEquals: {iam:AWSServiceName: spot.amazonaws.com}}
    actions:
      iam:CreateServiceLinkedRole: [create]
  - source: upup/pkg/fi/cloudup/awstasks/ebsvolume.go
    feature: etcd-volume-key
    since: 1.36.2
    resources: ["{{kms-key}}"]
    actions:
      kms:CreateGrant: [create, update]
      kms:DescribeKey: [create, update]
      kms:GenerateDataKeyWithoutPlaintext: [create, update]
  - source: util/pkg/vfs/s3fs.go
    feature: state-store-key
    since: 1.36.2
    resources: ["*"]
    conditions: {StringLike: {kms:ViaService: "s3.*.amazonaws.com", kms:EncryptionContext:aws:s3:arn: ["arn:{{partition}}:s3:::{{state-bucket}}", "arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/*"]}}
    actions:
      kms:Decrypt: [read]
      kms:GenerateDataKey: [create, update, delete]
  - source: dnsprovider/pkg/dnsprovider/providers/aws/route53/rrchangeset.go
    feature: route53
    since: 1.36.2
    resources: ["arn:{{partition}}:route53:::hostedzone/{{dns-zone}}"]
    actions:
      route53:ChangeResourceRecordSets: [create, update, delete]
  # kops looks for the cluster's records in every zone whose name ends the cluster's, parents too.
  - source: pkg/resources/aws/aws.go
    feature: route53
    since: 1.36.2
    resources: ["arn:{{partition}}:route53:::hostedzone/*"]
    actions:
      route53:ListResourceRecordSets: [read]
  - source: dnsprovider/pkg/dnsprovider/providers/aws/route53/zones.go
    feature: route53
    since: 1.36.2
    resources: ["*"]
    actions:
      route53:ListHostedZones: [read]
  - source: upup/pkg/fi/cloudup/awstasks/dnszone.go
    feature: route53
    since: 1.36.2
    resources: ["arn:{{partition}}:route53:::hostedzone/{{dns-zone}}"]
    actions:
      route53:AssociateVPCWithHostedZone: [create, update]
      route53:GetHostedZone: [read]
  - source: upup/pkg/fi/cloudup/awstasks/dnszone.go
    feature: route53
    since: 1.36.2
    resources: ["*"]
    actions:
      route53:CreateHostedZone: [create, update]
      route53:ListHostedZonesByName: [read]
  - source: util/pkg/vfs/s3context.go
    since: 1.36.2
    resources: ["arn:{{partition}}:s3:::{{state-bucket}}"]
    actions:
      s3:GetBucketLocation: [read]
      s3:GetEncryptionConfiguration: [read]
      s3:ListBucket: [read]
  - source: util/pkg/vfs/s3fs.go
    since: 1.36.2
    resources: ["arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/*"]
    actions:
      s3:DeleteObject: [update, delete]
      s3:GetObject: [read]
      s3:PutObject: [create, update]
  - source: util/pkg/vfs/s3context.go
    feature: irsa
    since: 1.36.2
    resources: ["arn:{{partition}}:s3:::{{discovery-bucket}}"]
    actions:
      s3:GetBucketLocation: [read]
      s3:GetEncryptionConfiguration: [read]
      s3:ListBucket: [read]
  - source: util/pkg/vfs/s3fs.go
    feature: irsa
    since: 1.36.2
    resources: ["arn:{{partition}}:s3:::{{discovery-bucket}}/*"]
    actions:
      s3:DeleteObject: [update, delete]
      s3:GetObject: [read]
      s3:GetObjectAcl: [read]
      s3:PutObject: [create, update]
      s3:PutObjectAcl: [create, update]
  - source: util/pkg/vfs/s3fs.go
    feature: irsa
    since: 1.36.2
    resources: ["arn:{{partition}}:s3:::{{discovery-bucket}}"]
    actions:
      s3:GetBucketPolicyStatus: [read]
  - source: util/pkg/vfs/s3fs.go
    feature: state-store-acl
    since: 1.36.2
    resources: ["arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/*"]
    actions:
      s3:PutObjectAcl: [create, update]
  - source: pkg/resources/aws/sqs.go
    since: 1.36.2
    resources: ["*"]
    actions:
      sqs:ListQueues: [read]
  - source: upup/pkg/fi/cloudup/awstasks/sqs.go
    since: 1.36.2
    resources: ["arn:{{partition}}:sqs:{{region}}:{{account}}:{{queue-name}}"]
    actions:
      sqs:GetQueueAttributes: [read]
      sqs:ListQueueTags: [read]
  - source: pkg/resources/aws/sqs.go
    feature: node-termination-handler
    since: 1.36.2
    resources: ["arn:{{partition}}:sqs:{{region}}:{{account}}:{{queue-name}}"]
    actions:
      sqs:DeleteQueue: [delete]
  - source: upup/pkg/fi/cloudup/awstasks/sqs.go
    feature: node-termination-handler
    since: 1.36.2
    resources: ["arn:{{partition}}:sqs:{{region}}:{{account}}:{{queue-name}}"]
    actions:
      sqs:CreateQueue: [create, update]
      sqs:TagQueue: [create, update]
  - source: upup/pkg/fi/cloudup/awsup/aws_cloud.go
    since: 1.36.2
    resources: ["arn:{{partition}}:ssm:{{region}}::parameter/aws/service/*"]
    actions:
      ssm:GetParameter: [read]
  - source: upup/pkg/fi/cloudup/awsup/aws_cloud.go
    feature: assume-role
    since: 1.36.2
    resources: ["{{operator-role}}"]
    actions:
      sts:AssumeRole: [read]
