# A gossip cluster has no hosted zone.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/masters.shop.example.com
      release: 1.34.3
      features: [gossip]
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: route53:ListHostedZones because no identity-based policy allows the route53:ListHostedZones action
