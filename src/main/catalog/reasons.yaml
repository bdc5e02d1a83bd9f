# Why each permission is needed. The first section and key that match decide.
# A reason that starts with ~ gets its verb from the first word of the action's name.
verbs:
  Describe: Reads
  Get: Reads
  List: Lists
  Create: Creates
  Allocate: Allocates
  Import: Imports
  Put: Writes
  Add: Adds
  Delete: Deletes
  Remove: Removes
  Release: Releases
  Attach: Attaches
  Associate: Attaches
  Apply: Attaches
  Detach: Detaches
  Disassociate: Detaches
  Register: Registers
  Deregister: Deregisters
  Assign: Assigns
  Unassign: Gives back
  Authorize: Adds
  Revoke: Removes
  Tag: Tags
  Untag: Removes tags from
  Start: Starts
  Cancel: Cancels
  Suspend: Suspends
  Resume: Resumes
  otherwise: Changes

reasons:
  - gap: true
    actions:
      autoscaling:*Processes: ~ the scaling processes that an AWSMachinePool lists in suspendProcesses
      ec2:DescribeHosts: Reads dedicated hosts; the code is there, and nothing calls it yet
      ec2:*Hosts: ~ the dedicated host of a machine that asks for one
      ec2:AssociateAddress: Gives a machine an address from its Elastic IP pool
      ec2:DescribePublicIpv4Pools: Checks that a bring-your-own IPv4 pool has addresses left
      elasticloadbalancing:*: Follows a change of subnets on a classic API load balancer
      iam:CreateServiceLinkedRole: Lets EKS create its Fargate role, the first time that the account uses it; upstream allows another path
      iam:GetPolicy: Reads each policy before attaching it to an EKS role; upstream allows only AmazonEKSClusterPolicy
      iam:UntagRole: Removes tags that additionalTags does not list from the EKS roles that CAPA created
      iam:UpdateAssumeRolePolicy: Restores the trust policy of the EKS roles that CAPA created

  - resource: "*{{discovery-bucket}}*"
    actions:
      s3:GetBucketPolicyStatus|GetObjectAcl: Checks that the service-account discovery documents are public
      s3:PutObjectAcl: Makes the service-account discovery documents public
      s3:*Object: ~ the service-account discovery documents
      s3:*: Finds the region, encryption and contents of the discovery bucket
  - resource: "*/backups/etcd/*"
    actions:
      s3:*: ~ etcd's backups and control files, for etcd-manager
  - resource: "*/pki/private/*"
    actions:
      s3:*: Reads the client key of one component that runs on the node
  - resource: "*/secrets/dockerconfig"
    actions:
      s3:*: Reads the registry credentials that the node pulls images with
  - resource: "*{{bucket-prefix}}*"
    actions:
      s3:*Object: ~ a machine's Ignition data
      s3:PutBucketPolicy: Lets the machines' roles read their Ignition data
      s3:PutBucketTagging: Marks the Ignition bucket as the cluster's
      s3:PutLifecycleConfiguration: Makes old Ignition data expire
      s3:*: ~ the bucket for Ignition data
  - resource: "*:parameter/aws/service/*"
    actions:
      ssm:*: Looks up a machine image in AWS's public parameters
  - resource: "*AutoScaling"
    actions:
      iam:CreateServiceLinkedRole: Lets Auto Scaling create its own role, the first time that the account uses it
  - resource: "*Spot"
    actions:
      iam:CreateServiceLinkedRole: Lets EC2 Spot create its own role, the first time that the account uses it
  - resource: "*EKS*"
    actions:
      iam:CreateServiceLinkedRole: Lets EKS create its own role, the first time that the account uses it
  - resource: "*:network-interface/*"
    actions:
      ec2:CreateTags: Tags the network interfaces that carry pod addresses

  - profiles: [kops/operator]
    actions:
      ec2:RunInstances: Auto Scaling checks that whoever sets a launch template may launch from it; kops launches nothing itself
      ec2:TerminateInstances: Replaces instances in a rolling update, and ends them when the cluster is deleted
      ec2:DescribeInstanceAttribute: Reads the user data of an existing instance that the spec names, such as a NAT instance
      ec2:DescribeReservedInstancesOfferings: Finds which zones offer an instance type, when choosing a default
      ec2:*Volume|DescribeVolumes: ~ the volumes that hold etcd's data
      ec2:*NetworkInterface*: ~ network interfaces that the cluster left behind
      elasticloadbalancing:Deregister*|DescribeInstanceHealth|DescribeTargetHealth: Drains an instance from its load balancer in a rolling update
      autoscaling:DetachInstances: Takes an instance out of its group so that a rolling update can surge
      autoscaling:*LifecycleHook*: ~ the hooks that warm pools and the node termination handler wait on
      events:*Targets*: ~ the targets that send interruption notices to the node termination handler's queue
      events:ListTagsForResource: Checks that an EventBridge rule belongs to the cluster
      events:*: ~ the rules that catch interruption notices for the node termination handler
      sqs:ListQueues|ListQueueTags: Finds the node termination handler's queue, and checks that it belongs to the cluster
      sqs:*: ~ the node termination handler's queue
      iam:PassRole: Hands the cluster's instance roles to its instance profiles and launch templates
      iam:*OpenID*Thumbprint|*ClientID*: Keeps the cluster's OIDC provider in step with the spec
      iam:*OpenID*: ~ the OIDC provider that service accounts sign in through
      iam:*RoleToInstanceProfile: Puts each instance role into its instance profile
      iam:*RoleFromInstanceProfile: Empties an instance profile before deleting it
      iam:*InstanceProfile*: ~ the cluster's instance profiles
      iam:*Boundary: ~ the permissions boundary of the cluster's roles
      iam:UpdateAssumeRolePolicy: Keeps the trust policy of the cluster's roles in step with the spec
      iam:AttachRolePolicy|DetachRolePolicy|ListAttachedRolePolicies: ~ managed policies of the cluster's roles
      iam:*RolePolic*: ~ the inline policies that kops generates for the cluster's roles
      iam:*Role|ListRoles: ~ the cluster's roles
      route53:AssociateVPCWithHostedZone: Makes a private zone visible in the cluster's VPC
      route53:CreateHostedZone: Creates the cluster's zone where none exists
      route53:*RecordSets: ~ the API's and the bastion's DNS records
      s3:PutObjectAcl: Sets the canned ACL on state files
      s3:*Object: ~ the cluster's spec, keys and secrets in the state store
      kms:Decrypt|GenerateDataKey: Reads and writes state files in a bucket that a customer-managed key encrypts
      kms:*: Creates etcd's volumes under a customer-managed key
      sts:AssumeRole: Assumes the role that KOPS_AWS_ROLE_ARN names

  - profiles: [kops/karpenter]
    actions:
      ec2:RunInstances|CreateFleet: Launches nodes for pods that cannot be scheduled
      ec2:TerminateInstances: Ends nodes that are empty, expired or consolidated
      ec2:DescribeSubnets|DescribeSecurityGroups|DescribePlacementGroups|DescribeCapacityReservations: Finds where a new node can go
      ec2:DescribeSpotPriceHistory|DescribeInstanceTypeOfferings: Finds the cheapest instance type that a zone offers
      ec2:CreateTags: Tags the instances and launch templates that it creates
      pricing:*: Reads on-demand prices, to choose instance types
      ssm:*: Looks up machine images in Parameter Store
      iam:PassRole: Hands the node role to the instances that it launches
      iam:*InstanceProfile*: Manages the instance profiles of its node classes
  - profiles: [kops/cert-manager]
    actions:
      route53:*RecordSets: ~ the TXT records that answer a certificate's DNS challenge
  - profiles: [kops/bastion]
    actions:
      ec2:DescribeRegions: Nothing needs it; kops grants it because a policy cannot be empty
  - profiles: [kops/node, kops/apiserver]
    actions:
      ec2:ModifyInstanceAttribute: Turns off the source and destination check, so that the machine can route pod traffic
  - profiles: [kops/kube-router]
    actions:
      ec2:ModifyInstanceAttribute: Turns off the source and destination check, so that nodes can route pod traffic
  - profiles: [kops/node]
    actions:
      s3:Get*Location|GetEncryptionConfiguration|List*: Finds the region, encryption and contents of the state bucket
      s3:*: Reads the part of the cluster's state that a node boots from
  - profiles: [capa/node]
    actions:
      ec2:CreateTags: Lets the VPC networking plugin tag network interfaces

  - profiles: [capa/controllers, capa/control-plane, capa/node]
    actions:
      secretsmanager:GetSecretValue: Fetches the machine's user data at first boot
      secretsmanager:*: ~ the secret that carries a machine's user data
      ssm:UpdateInstanceInformation: Registers the machine with Systems Manager, for Session Manager logins
      ssm:AddTagsToResource: Tags the parameter that carries a machine's user data
      ssm:*: ~ the parameter that carries a machine's user data
      ssmmessages:*: Carries Session Manager logins to the machine
      s3:GetEncryptionConfiguration: Lets Session Manager check that its log bucket is encrypted
      ec2:RunInstances: Launches the cluster's machines and its bastion
      ec2:TerminateInstances: Ends machines that were deleted or replaced
      ec2:ModifyInstanceMetadataOptions: Applies a machine's instance metadata settings
      ec2:*Ipam*: ~ the address range that a VPC takes from an IPAM pool
      ec2:*CarrierGateway*: ~ the gateway of subnets in a Wavelength zone
      ec2:*VpcEndpoint*: ~ the VPC endpoint through which machines reach S3
      autoscaling:*InstanceRefresh*: ~ the rolling replacement of a machine pool's instances
      autoscaling:*LifecycleHook*: ~ the lifecycle hooks of a machine pool
      eks:*AccessEntr*|*AccessPolic*: ~ the grants that let IAM principals into an EKS cluster
      eks:*Addon*: ~ the add-ons of an EKS cluster
      eks:*FargateProfile: ~ Fargate profiles
      eks:*Nodegroup*: ~ the node groups behind managed machine pools
      eks:*IdentityProviderConfig*: ~ the OIDC identity provider of an EKS cluster
      eks:AssociateEncryptionConfig: Turns on the encryption of an EKS cluster's secrets
      eks:*Resource: ~ EKS resources, to mark them as the cluster's
      eks:*Cluster*: ~ EKS control planes
      kms:CreateGrant: Lets EKS encrypt a cluster's secrets with the chosen key
      iam:PassRole: Hands a role to the machines or the EKS cluster that it creates
      iam:GetPolicy: Checks that the EKS cluster policy exists before attaching it
      iam:*OpenID*Thumbprint|*ClientID*: Keeps an EKS cluster's OIDC provider up to date
      iam:*OpenID*: ~ the OIDC provider of an EKS cluster
      iam:*RolePolic*: ~ managed policies of EKS roles
      iam:GetRole|CreateRole|DeleteRole|TagRole: ~ the roles of EKS control planes, node groups and Fargate profiles
      events:*Targets*: ~ the targets that send instance state changes to the cluster's queue
      events:*: ~ the rule that catches instance state changes
      sqs:*Message: Takes instance state changes from the cluster's queue
      sqs:*: ~ the queue for instance state changes
      sts:AssumeRole: Acts as another of CAPA's roles, for a cluster that has its own identity
      tag:GetResources: Finds the cluster's load balancers by tag, to clean them up

  - actions:
      acm:*: Finds the certificate for an Ingress's host name
      cognito-idp:*: Reads the client settings for an Ingress that signs users in with Cognito
      shield:GetSubscriptionState: Checks that the account has Shield Advanced
      shield:*: ~ the Shield protection of a load balancer
      waf-regional:*: ~ the web ACL of a load balancer
      wafv2:*: ~ the web ACL of a load balancer
      autoscaling:SetDesiredCapacity|TerminateInstanceInAutoScalingGroup: Lets the cluster autoscaler add and remove nodes
      autoscaling:DescribeScalingActivities: Tells the cluster autoscaler why a group failed to grow
      autoscaling:CompleteLifecycleAction: Tells Auto Scaling that an instance has finished warming up or draining
      autoscaling:DescribeLifecycleHooks: Finds the warm pool's hook at boot
      autoscaling:DescribeAutoScalingInstances|GetAsgForInstance: Finds an instance's group and its lifecycle state
      autoscaling:*LaunchConfiguration*: ~ the launch configurations of groups that have no launch template
      autoscaling:*LoadBalancer*: ~ load balancers of the control plane's and the bastion's groups
      autoscaling:*WarmPool: ~ a group's pool of instances that are started ahead of need
      autoscaling:*Processes: ~ the scaling processes that an instance group lists
      autoscaling:EnableMetricsCollection: Turns on a group's CloudWatch metrics
      autoscaling:CreateOrUpdateTags: Tags Auto Scaling groups, to mark them as the cluster's
      autoscaling:*Tags: ~ the tags that mark Auto Scaling groups as the cluster's
      autoscaling:*Group|*Groups: ~ the Auto Scaling groups that run the cluster's machines
      ec2:*Tags: ~ the tags that mark EC2 resources as the cluster's
      ec2:DescribeAccountAttributes: Reads the account's VPC limits, which Elastic Load Balancing checks as the caller
      ec2:DescribeAvailabilityZones: Lists the zones that subnets, volumes and load balancers can be in
      ec2:DescribeRegions: Checks that the region's name is valid
      ec2:DescribeImages: Looks up the image that machines boot from
      ec2:DescribeInstanceTypes: Reads an instance type's processors, memory and network limits
      ec2:GetInstanceTypesFromInstanceRequirements: Finds which instance types a mixed group can launch
      ec2:DescribeInstanceTopology: Labels nodes with their place in the data centre's network
      ec2:DescribeInstances|DescribeInstanceStatus: Finds the cluster's instances, their addresses and their state
      ec2:ModifyInstanceAttribute: Changes an instance's security groups, or turns off its source and destination check
      ec2:*KeyPair*: ~ the SSH key that machines are launched with
      ec2:*LaunchTemplate*: ~ the launch templates of the cluster's machines
      ec2:EnableFastSnapshotRestores: Makes volumes from a snapshot fast from their first read
      ec2:*Snapshot*: ~ snapshots of persistent volumes
      ec2:CopyVolumes: Clones a persistent volume
      ec2:*Volume*: ~ the EBS volumes behind persistent volumes and etcd
      ec2:*Ipv6Addresses: ~ the IPv6 addresses that a machine's pods use
      ec2:*PrivateIpAddresses: ~ the VPC addresses that pods use
      ec2:ModifyNetworkInterfaceAttribute: Sets a network interface's security groups, deletion and source check, for pod traffic
      ec2:*NetworkInterface*: ~ the network interfaces of machines and their pods
      ec2:*Address|*Addresses: ~ the Elastic IP addresses of NAT gateways and load balancers
      ec2:*NatGateway*: ~ the NAT gateways of private subnets
      ec2:*EgressOnly*: ~ the gateway for outbound IPv6 traffic
      ec2:*InternetGateway*: ~ the VPC's internet gateway
      ec2:*DhcpOptions: ~ the VPC's DHCP options, which decide the machines' host names
      ec2:*RouteTable*: ~ the route tables of the cluster's subnets
      ec2:*Route: ~ routes to gateways, and to the pods of each node
      ec2:*SecurityGroupIngress|*SecurityGroupEgress|*SecurityGroupRules: ~ the rules that let load balancers and machines reach each other
      ec2:*SecurityGroup*: ~ the security groups of the cluster's machines and load balancers
      ec2:*CidrBlock: ~ further address ranges of the VPC and its subnets
      ec2:*Subnet*: ~ the subnets that machines, pods and load balancers are placed in
      ec2:DescribeVpcPeeringConnections: Finds the peered VPCs that traffic can come from
      ec2:*Vpc|*Vpcs|*VpcAttribute: ~ the cluster's VPC
      ecr:BatchImportUpstreamImage|CreateRepository|ReplicateImage|TagResource: Fills an ECR pull-through cache on the first pull of an image
      ecr:GetAuthorizationToken: Signs in to ECR, to pull images
      ecr:*: Finds and pulls container images from ECR
      elasticloadbalancing:*Tags: ~ the tags that mark load balancers as the cluster's
      elasticloadbalancing:SetWebACL: Puts a web ACL in front of a load balancer
      elasticloadbalancing:*SecurityGroups*: Sets the security groups of a load balancer
      elasticloadbalancing:*Subnets: Changes the subnets that a load balancer serves
      elasticloadbalancing:SetIpAddressType: Switches a load balancer between IPv4 and dual stack
      elasticloadbalancing:ConfigureHealthCheck: Sets the health check of a classic load balancer
      elasticloadbalancing:*Health: Reads the health of a load balancer's targets
      elasticloadbalancing:*Targets|*Instances*: ~ the machines and pods that a load balancer sends traffic to
      elasticloadbalancing:*Certificates: ~ the TLS certificates of a listener
      elasticloadbalancing:*TrustStores: ~ the trust stores for mutual TLS
      elasticloadbalancing:*CapacityReservation: ~ the capacity that is reserved for a load balancer
      elasticloadbalancing:*Polic*: ~ the TLS and proxy-protocol policies of a classic load balancer
      elasticloadbalancing:*Rule*: ~ the listener rules that route an Ingress's requests
      elasticloadbalancing:*Listener*: ~ the listeners for a load balancer's ports
      elasticloadbalancing:*TargetGroup*: ~ the target groups behind a load balancer
      elasticloadbalancing:*LoadBalancerAttributes: ~ a load balancer's settings, such as its idle timeout
      elasticloadbalancing:*LoadBalancer|*LoadBalancers: ~ the load balancers in front of the Kubernetes API, Services and Ingresses
      iam:CreateServiceLinkedRole: Lets Elastic Load Balancing create its own role, the first time that the account uses it
      iam:*ServerCertificate*: Finds certificates that are stored in IAM, for load balancers
      kms:GenerateRandom: Seeds the machine's random number generator at boot
      kms:DescribeKey: Checks the key that encrypts a volume or a cluster's secrets
      kms:*: Uses the keys that encrypt volumes, state files and Kubernetes secrets
      route53:GetChange: Waits for a DNS change to spread
      route53:*RecordSets: ~ the DNS records of the API, Services and Ingresses
      route53:*: Finds the cluster's hosted zone
      s3:Get*Location|GetEncryptionConfiguration|List*: Finds the region, encryption and contents of the state bucket
      s3:*: Reads the cluster's spec, keys and secrets from the state store
      sqs:*Message: Takes interruption notices from the node termination handler's queue
