# What kops's fixtures cannot say, read from its policy builder. Keys: docs/catalog.md.
tool: kops
repository: kubernetes/kops
oldest: 1.21.0

profiles:
  kops/control-plane: The instance role of control-plane machines, masters.CLUSTER
  kops/node: The instance role of worker nodes, nodes.CLUSTER
  kops/apiserver: The instance role of dedicated API server machines, apiservers.CLUSTER
  kops/bastion: The instance role of bastion hosts, bastions.CLUSTER
  kops/aws-cloud-controller-manager: The service-account role of the AWS cloud controller manager
  kops/aws-load-balancer-controller: The service-account role of the AWS Load Balancer Controller
  kops/aws-node-termination-handler: The service-account role of the node termination handler
  kops/cert-manager: The service-account role of cert-manager, for DNS challenges
  kops/cluster-autoscaler: The service-account role of the cluster autoscaler
  kops/dns-controller: The service-account role of kops's dns-controller
  kops/ebs-csi-controller: The service-account role of the EBS CSI driver
  kops/external-dns: The service-account role of ExternalDNS
  kops/karpenter: The service-account role of Karpenter
  kops/kube-router: The service-account role of kube-router

features:
  route53:
    description: The cluster's names are in a Route 53 zone (not gossip, and not topology.dns.type None)
    default: true
  aws-cloud-controller-manager:
    description: The cloud provider uses this role (iam.useServiceAccountExternalPermissions is off)
    default: true
  ebs-csi-driver:
    description: The EBS CSI driver uses this role (iam.useServiceAccountExternalPermissions is off)
    default: true
  cluster-autoscaler:
    description: The cluster autoscaler would use this role, enabled or not (iam.useServiceAccountExternalPermissions is off)
    default: true
  node-termination-handler:
    description: The node termination handler reads its queue with this role (nodeTerminationHandler in queue mode)
    defaultSince: 1.28.0
  aws-load-balancer-controller:
    description: The AWS Load Balancer Controller uses this role (awsLoadBalancerController.enabled)
    switch: "awsLoadBalancerController.enabled: true"
  snapshot-controller:
    description: Volume snapshots (snapshotController.enabled)
    switch: "snapshotController.enabled: true"
  waf:
    description: Classic WAF on load balancers (awsLoadBalancerController.enableWAF)
    switch: "awsLoadBalancerController.enableWAF: true"
  wafv2:
    description: WAFv2 on load balancers (awsLoadBalancerController.enableWAFv2)
    switch: "awsLoadBalancerController.enableWAFv2: true"
  shield:
    description: Shield protection of load balancers (awsLoadBalancerController.enableShield)
    switch: "awsLoadBalancerController.enableShield: true"
  nlb-security-groups:
    description: Managed security groups on network load balancers (nlbSecurityGroupMode Managed)
    switch: "cloudConfig.nlbSecurityGroupMode: Managed"
  amazon-vpc: Amazon VPC networking (networking.amazonvpc)
  calico: Calico turns off source and destination checks (networking.calico, unless awsSrcDstCheck is DoNothing)
  cilium-eni: Cilium takes addresses from network interfaces (networking.cilium.ipam eni)
  cilium-etcd: Cilium has its own etcd cluster (networking.cilium.etcdManaged)
  kindnet: Kindnet networking (networking.kindnet)
  kube-router: kube-router networking (networking.kuberouter)
  kubenet: Pod routes in the VPC's route table (networking.kubenet)
  ipv6: An IPv6-only cluster, whose prefixes kops-controller assigns (an IPv6 nonMasqueradeCIDR)
  gossip: Gossip DNS, where nodes read their configuration from the state store (a name ending in .k8s.local)
  warm-pool:
    description: A warm pool with a lifecycle hook (warmPool.enableLifecycleHook)
    switch: "warmPool.enableLifecycleHook: true"
  container-registry:
    description: Pulling images from ECR (iam.allowContainerRegistry)
    switch: "iam.allowContainerRegistry: true"
  ecr-pull-through:
    description: ECR pull-through caches (containerd.useECRCredentialsForMirrors)
    switch: "containerd.useECRCredentialsForMirrors: true"
  in-tree-cloud-provider: Kubernetes's built-in cloud provider, which kops 1.27 and 1.28 still use for Kubernetes 1.23 and older
  state-store-certificates: Nodes read their client keys from the state store, as they do on Kubernetes 1.18 and older
  encryption-config: A KMS plugin encrypts Kubernetes secrets (encryptionConfig)
  etcd-volume-key: A customer-managed key on etcd's volumes (etcdMembers kmsKeyId)
  root-volume-key: A customer-managed key on a Karpenter group's root volumes (rootVolumeEncryptionKey)

addOns:
  kops/aws-cloud-controller-manager: aws-cloud-controller-manager
  kops/aws-load-balancer-controller: aws-load-balancer-controller
  kops/aws-node-termination-handler: node-termination-handler
  kops/cluster-autoscaler: cluster-autoscaler
  kops/ebs-csi-controller: ebs-csi-driver

defaultScenarios: [minimal-aws, minimal, many-addons-ccm-irsa, builder-strict]

siblings:
  - [ecr:GetAuthorizationToken, ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
  - [sqs:ReceiveMessage, sqs:DeleteMessage]

labels:
  - {feature: route53, profiles: [kops/control-plane], actions: ["route53:*"]}
  - {feature: etcd-volume-key, profiles: [kops/control-plane], actions: ["kms:*"], resource: "{{kms-key}}"}
  - {feature: root-volume-key, profiles: [kops/karpenter], actions: ["kms:*"]}
  - {feature: node-termination-handler, profiles: [kops/control-plane], droppedIn: 1.22.0, actions: ["sqs:*", autoscaling:CompleteLifecycleAction], condition: ""}
  - {feature: state-store-certificates, profiles: [kops/node], since: 1.22.0, actions: ["s3:*"], resource: "*/pki/private/kube-proxy/*"}
  - {feature: state-store-certificates, profiles: [kops/node], since: 1.22.0, actions: ["s3:*"], resource: "*/pki/private/kubelet/*"}
  - feature: cilium-etcd
    profiles: [kops/control-plane]
    actions: ["s3:*"]
    resource: "*/backups/etcd/cilium/*"
  - feature: snapshot-controller
    profiles: [kops/ebs-csi-controller]
    actions: [ec2:DescribeSnapshots, ec2:DeleteSnapshot, ec2:EnableFastSnapshotRestores]
  - {feature: snapshot-controller, profiles: [kops/ebs-csi-controller], actions: [ec2:DescribeAvailabilityZones], droppedIn: 1.36.0}
  - {feature: snapshot-controller, profiles: [kops/ebs-csi-controller], actions: [ec2:CreateSnapshot], condition: ""}
  - {feature: snapshot-controller, profiles: [kops/ebs-csi-controller], actions: [ec2:CreateSnapshot], since: 1.36.0}
  - {feature: snapshot-controller, profiles: [kops/ebs-csi-controller], actions: [ec2:CreateVolume], resource: "*:snapshot/*"}
  - feature: snapshot-controller
    profiles: [kops/ebs-csi-controller]
    actions: [ec2:CreateTags]
    condition: "*ec2:CreateAction CreateSnapshot"

grants:
  # State store
  - feature: kube-router
    profiles: [kops/node]
    since: 1.8.0-beta.2
    droppedIn: 1.28.0
    actions: ["s3:Get*"]
    resources: ["arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/pki/private/kube-router/*"]
    source: pkg/model/iam/iam_builder.go, added by 029d0c0393 and removed by 977aacc356
  - feature: gossip
    profiles: [kops/node]
    since: 1.26.0
    actions: ["s3:Get*"]
    resources:
      - arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/cluster-completed.spec
      - arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/igconfig/node/*
    source: pkg/model/iam/iam_builder.go ReadableStatePaths
  - feature: gossip
    profiles: [kops/node]
    since: 1.26.0
    actions: [s3:GetBucketLocation, s3:GetEncryptionConfiguration, s3:ListBucket, s3:ListBucketVersions]
    resources: ["arn:{{partition}}:s3:::{{state-bucket}}"]
    source: pkg/model/iam/iam_builder.go AddS3Permissions
  - feature: gossip
    profiles: [kops/node]
    since: 1.26.0
    actions: [ec2:DescribeInstances]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addProtokubePermissions
  - feature: cilium-etcd
    profiles: [kops/control-plane]
    since: 1.22.0
    actions: [s3:DeleteObject, s3:DeleteObjectVersion, s3:GetObject, s3:PutObject]
    resources: ["arn:{{partition}}:s3:::{{state-store}}/{{cluster}}/backups/etcd/cilium/*"]
    source: pkg/model/iam/iam_builder.go WriteableVFSPaths

  # DNS, which the builder's goldens leave out
  - feature: route53
    profiles: [kops/control-plane]
    since: 1.8.0-beta.1
    droppedIn: 1.21.0
    actions: [route53:ChangeResourceRecordSets, route53:GetHostedZone, route53:ListResourceRecordSets]
    resources: ["arn:{{partition}}:route53:::hostedzone/{{dns-zone}}"]
    source: pkg/model/iam/iam_builder.go addRoute53Permissions
  - feature: route53
    profiles: [kops/control-plane]
    since: 1.8.0-beta.1
    droppedIn: 1.21.0
    actions: [route53:GetChange]
    resources: ["arn:{{partition}}:route53:::change/*"]
    source: pkg/model/iam/iam_builder.go addRoute53Permissions
  - feature: route53
    profiles: [kops/control-plane]
    since: 1.8.0-beta.1
    droppedIn: 1.21.0
    actions: [route53:ListHostedZones]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addRoute53Permissions

  # Images
  - feature: container-registry
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.8.0-beta.1
    actions: [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:DescribeRepositories, ecr:GetAuthorizationToken,
      ecr:GetDownloadUrlForLayer, ecr:GetRepositoryPolicy, ecr:ListImages]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addECRPermissions
  - feature: ecr-pull-through
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.33.0
    actions: [ecr:BatchImportUpstreamImage, ecr:CreateRepository, ecr:ReplicateImage, ecr:TagResource]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addECRPullThroughPermissions

  # Networking
  - feature: amazon-vpc
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.21.0
    actions: [ec2:AssignPrivateIpAddresses, ec2:AttachNetworkInterface, ec2:CreateNetworkInterface,
      ec2:DeleteNetworkInterface, ec2:DescribeInstanceTypes, ec2:DescribeInstances, ec2:DescribeNetworkInterfaces,
      ec2:DescribeTags, ec2:DetachNetworkInterface, ec2:ModifyNetworkInterfaceAttribute, ec2:UnassignPrivateIpAddresses]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addAmazonVPCCNIPermissions
  - feature: amazon-vpc
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.35.1
    actions: [ec2:DescribeSubnets]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addAmazonVPCCNIPermissions
  - feature: amazon-vpc
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.21.0
    actions: [ec2:CreateTags]
    resources: ["arn:{{partition}}:ec2:*:*:network-interface/*"]
    source: pkg/model/iam/iam_builder.go addAmazonVPCCNIPermissions
  - feature: calico
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.19.0
    actions: [ec2:DescribeInstances, ec2:ModifyNetworkInterfaceAttribute]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addCalicoSrcDstCheckPermissions
  - feature: cilium-eni
    profiles: [kops/control-plane, kops/apiserver]
    since: 1.21.0
    actions: [ec2:AssignPrivateIpAddresses, ec2:AttachNetworkInterface, ec2:CreateNetworkInterface,
      ec2:DeleteNetworkInterface, ec2:DescribeNetworkInterfaces, ec2:DescribeSecurityGroups, ec2:DescribeSubnets,
      ec2:DescribeVpcs, ec2:ModifyNetworkInterfaceAttribute, ec2:UnassignPrivateIpAddresses]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addCiliumEniPermissions
  - feature: cilium-eni
    profiles: [kops/control-plane, kops/apiserver]
    since: 1.25.3
    actions: [ec2:CreateTags]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addCiliumEniPermissions
  - feature: cilium-eni
    profiles: [kops/control-plane]
    since: 1.21.0
    droppedIn: 1.34.0
    actions: [ec2:DescribeVpcPeeringConnections, ec2:DetachNetworkInterface]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addCiliumEniPermissions
  - feature: cilium-eni
    profiles: [kops/control-plane, kops/apiserver]
    since: 1.34.0
    actions: [ec2:DescribeInstances, ec2:DescribeRouteTables, ec2:DescribeTags]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addCiliumEniPermissions
  - feature: kindnet
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.32.0
    actions: [ec2:ModifyInstanceAttribute]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addKindnetSrcDstCheckPermissions
  - feature: kube-router
    profiles: [kops/node]
    since: 1.29.0
    actions: [ec2:ModifyInstanceAttribute]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addKubeRouterSrcDstCheckPermissions
  - profiles: [kops/kube-router]
    since: 1.24.0
    actions: [ec2:ModifyInstanceAttribute]
    resources: ["*"]
    conditions: {StringEquals: {aws:ResourceTag/KubernetesCluster: "{{cluster}}"}}
    source: pkg/model/iam/iam_builder.go AddKubeRouterPermissions
  - feature: kubenet
    profiles: [kops/control-plane, kops/aws-cloud-controller-manager]
    since: 1.22.0
    actions: [ec2:CreateRoute, ec2:DeleteRoute]
    resources: ["*"]
    conditions: {StringEquals: {aws:ResourceTag/KubernetesCluster: "{{cluster}}"}}
    source: pkg/model/iam/iam_builder.go AddCCMPermissions
  - feature: ipv6
    profiles: [kops/control-plane, kops/node, kops/apiserver]
    since: 1.23.0
    actions: [ec2:AssignIpv6Addresses]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addNodeupPermissions
  - feature: ipv6
    profiles: [kops/control-plane]
    since: 1.23.0
    actions: [ec2:DescribeNetworkInterfaces]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addKopsControllerIPAMPermissions

  # Until 1.26 the default scenario has these.
  - feature: in-tree-cloud-provider
    profiles: [kops/control-plane]
    since: 1.27.0
    droppedIn: 1.29.0
    actions: [ec2:AttachVolume, ec2:AuthorizeSecurityGroupIngress, ec2:CreateSecurityGroup, ec2:CreateTags, ec2:DeleteRoute,
      ec2:DeleteSecurityGroup, ec2:DeleteVolume, ec2:DetachVolume, ec2:ModifyInstanceAttribute, ec2:ModifyVolume,
      elasticloadbalancing:AddTags, elasticloadbalancing:CreateListener, elasticloadbalancing:CreateTargetGroup,
      elasticloadbalancing:DeleteListener, elasticloadbalancing:ModifyListener, elasticloadbalancing:RegisterTargets]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go AddLegacyCCMPermissions

  # Load balancers
  - feature: nlb-security-groups
    profiles: [kops/control-plane, kops/aws-cloud-controller-manager]
    since: 1.36.0
    actions: [elasticloadbalancing:SetSecurityGroups]
    resources: ["*"]
    conditions: {StringEquals: {aws:ResourceTag/KubernetesCluster: "{{cluster}}"}}
    source: pkg/model/iam/iam_builder.go AddCCMPermissions
  - feature: waf
    profiles: [kops/control-plane, kops/aws-load-balancer-controller]
    since: 1.24.0
    actions: [elasticloadbalancing:SetWebACL, waf-regional:AssociateWebACL, waf-regional:DisassociateWebACL,
      waf-regional:GetWebACL, waf-regional:GetWebACLForResource]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go AddAWSLoadbalancerControllerPermissions
  - feature: wafv2
    profiles: [kops/control-plane, kops/aws-load-balancer-controller]
    since: 1.24.0
    actions: [elasticloadbalancing:SetWebACL, wafv2:AssociateWebACL, wafv2:DisassociateWebACL, wafv2:GetWebACL,
      wafv2:GetWebACLForResource]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go AddAWSLoadbalancerControllerPermissions
  - feature: shield
    profiles: [kops/control-plane, kops/aws-load-balancer-controller]
    since: 1.24.0
    actions: [shield:CreateProtection, shield:DeleteProtection, shield:DescribeProtection, shield:GetSubscriptionState]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go AddAWSLoadbalancerControllerPermissions

  # Warm pools
  - feature: warm-pool
    profiles: [kops/node, kops/apiserver]
    since: 1.21.0
    actions: [autoscaling:DescribeLifecycleHooks]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addASLifecyclePolicies
  - feature: warm-pool
    profiles: [kops/node, kops/apiserver]
    since: 1.21.0
    actions: [autoscaling:CompleteLifecycleAction]
    resources: ["*"]
    conditions: {StringEquals: {aws:ResourceTag/KubernetesCluster: "{{cluster}}"}}
    source: pkg/model/iam/iam_builder.go addASLifecyclePolicies

  # Keys
  - feature: etcd-volume-key
    profiles: [kops/control-plane]
    since: 1.21.0
    droppedIn: 1.29.0
    actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:Encrypt, "kms:GenerateDataKey*", "kms:ReEncrypt*"]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addKMSIAMPolicies
  - feature: encryption-config
    profiles: [kops/control-plane, kops/apiserver]
    since: 1.36.0
    actions: [kms:Decrypt, kms:Encrypt, "kms:GenerateDataKey*", "kms:ReEncrypt*"]
    resources: ["*"]
    source: pkg/model/iam/iam_builder.go addKMSIAMPolicies

  # cert-manager
  - profiles: [kops/cert-manager]
    since: 1.25.0
    actions: [route53:ListResourceRecordSets]
    resources: ["arn:{{partition}}:route53:::hostedzone/{{dns-zone}}"]
    source: pkg/model/components/addonmanifests/certmanager/iam.go
  - profiles: [kops/cert-manager]
    since: 1.25.0
    droppedIn: 1.29.0
    actions: [route53:ChangeResourceRecordSets]
    resources: ["arn:{{partition}}:route53:::hostedzone/{{dns-zone}}"]
    source: pkg/model/components/addonmanifests/certmanager/iam.go
  - profiles: [kops/cert-manager]
    since: 1.29.0
    actions: [route53:ChangeResourceRecordSets]
    resources: ["arn:{{partition}}:route53:::hostedzone/{{dns-zone}}"]
    conditions:
      ForAllValues:StringLike: {route53:ChangeResourceRecordSetsNormalizedRecordNames: "_acme-challenge.*"}
      ForAllValues:StringEquals: {route53:ChangeResourceRecordSetsRecordTypes: TXT}
    source: pkg/model/components/addonmanifests/certmanager/iam.go
  - profiles: [kops/cert-manager]
    since: 1.25.0
    actions: [route53:GetChange]
    resources: ["arn:{{partition}}:route53:::change/*"]
    source: pkg/model/components/addonmanifests/certmanager/iam.go
  - profiles: [kops/cert-manager]
    since: 1.25.0
    actions: [route53:ListHostedZonesByName]
    resources: ["*"]
    source: pkg/model/components/addonmanifests/certmanager/iam.go
