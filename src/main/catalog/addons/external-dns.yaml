title: ExternalDNS
description: The role of ExternalDNS
repository: kubernetes-sigs/external-dns
oldest: 0.4.0
kopsProfile: kops/external-dns
serviceAccounts: ["*:external-dns", "*:*-external-dns", "*:external-dns-sa"]
policyNames: ["AllowExternalDNSUpdates*", "AmazonEKS_External_DNS_Policy*"]
userAgent: 'ExternalDNS/v?(\d+\.\d+\.\d+)?'

policies:
  route53:
    use: main
    description: Records are kept in Route 53
    files: [docs/tutorials/aws.md]
    with: [route53:ChangeResourceRecordSets]
    without: [ABAC]
  cloud-map:
    use: alternative
    description: Records are kept in AWS Cloud Map (--provider=aws-sd)
    files: [docs/tutorials/aws-sd.md]
    without: [ABAC]
  dynamodb-registry:
    use: addition
    description: The ownership of records is kept in DynamoDB (--registry=dynamodb)
    files: [docs/registry/dynamodb.md]

reasons:
  route53:*RecordSets: ~ the DNS records of Services and Ingresses
  route53:ListTagsForResource*: Reads the tags by which hosted zones are filtered
  route53:*HealthCheck*: ~ the health checks of Cloud Map services
  route53:CreateHostedZone|DeleteHostedZone: ~ the hosted zone behind a Cloud Map namespace
  route53:*: Finds the hosted zones that it keeps records in
  servicediscovery:*: Manages the Cloud Map services and instances that stand for Services
  dynamodb:*: Keeps the table that says which records ExternalDNS owns
